package dev.hygiene.fabric8.internal.send;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.restart.Readiness;
import dev.hygiene.core.internal.restart.Workload;
import dev.hygiene.core.internal.stored.ChildLabels;
import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.server.Permission;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Finds which of the operator's workloads are in a roll. They are those on the cluster that its
 * field manager has applied, so a restart forgets none. Safe across threads.
 */
final class RollingWorkloads {
  private static final Duration STUCK_AFTER = Duration.ofMinutes(10);

  private final Wiring wiring;
  private final String manager;
  private final Set<ApiKind> kinds = ConcurrentHashMap.newKeySet();
  private final Set<String> namespaces = ConcurrentHashMap.newKeySet();

  /** Rolls that have been allowed, and whose write may still be on its way. */
  private final Set<ObjectRef> granted = ConcurrentHashMap.newKeySet();

  private final Set<ObjectRef> lastSeen = ConcurrentHashMap.newKeySet();

  /**
   * Whether any workload was applied outside a list of children, and so has no label to find it by.
   */
  private volatile boolean unlabelled;

  RollingWorkloads(Wiring wiring) {
    this.wiring = wiring;
    this.manager = wiring.settings().options().manager();
    Stream.of("Deployment", "StatefulSet", "DaemonSet")
        .forEach(kind -> kinds.add(new ApiKind("apps/v1", kind)));
  }

  void grant(ObjectRef workload) {
    granted.add(workload);
  }

  /** Notes that an apply of this workload has ended. */
  void release(ObjectRef workload, boolean listed) {
    granted.remove(workload);
    meet(workload, listed);
  }

  boolean hasSeenRolls() {
    return !lastSeen.isEmpty();
  }

  /** As {@link #rolling}, among those that the last list has shown to be. */
  List<String> stillRolling(ObjectRef asker, HasMetadata subject) {
    Map<ObjectRef, Copy> found = new HashMap<>();
    for (ObjectRef ref : lastSeen) {
      found.compute(ref, (unused, none) -> wiring.server().get(ref));
    }
    return describe(found, Set.of(), asker, subject);
  }

  /**
   * The workloads besides the asker that are in a roll.
   *
   * @param subject gets the warning for one that is stuck
   */
  List<String> rolling(ObjectRef asker, HasMetadata subject, boolean listed) {
    meet(asker, listed);
    // A grant that is released after this line has its write in the lists below.
    Set<ObjectRef> starting = Set.copyOf(granted);
    Map<ObjectRef, Copy> found = new HashMap<>();
    for (ApiKind kind : kinds) {
      boolean confined =
          wiring.live().caches().watch(kind) && !wiring.live().caches().spanNamespaces(kind);
      Optional<List<ObjectCopy<GenericKubernetesResource>>> everywhere =
          confined
              ? Optional.empty()
              : Permission.orElse(() -> Optional.of(list(kind, "")), Optional::empty);
      for (var workload : everywhere.orElseGet(() -> listInNamespaces(kind, asker))) {
        found.put(Names.of(workload.object()), workload);
      }
    }
    return describe(found, starting, asker, subject);
  }

  private void meet(ObjectRef workload, boolean listed) {
    kinds.add(workload.apiKind());
    namespaces.add(workload.namespace());
    if (!listed) {
      unlabelled = true;
    }
  }

  /**
   * The operator need not have every kind in every namespace, but must see those like the asker.
   */
  private List<ObjectCopy<GenericKubernetesResource>> listInNamespaces(
      ApiKind kind, ObjectRef asker) {
    return namespaces.stream()
        .map(
            namespace ->
                kind.equals(asker.apiKind()) && namespace.equals(asker.namespace())
                    ? list(kind, namespace)
                    : Permission.orElse(
                        () -> list(kind, namespace),
                        List::<ObjectCopy<GenericKubernetesResource>>of))
        .flatMap(List::stream)
        .toList();
  }

  private List<ObjectCopy<GenericKubernetesResource>> list(ApiKind kind, String namespace) {
    return wiring
        .server()
        .list(
            kind,
            GenericKubernetesResource.class,
            namespace,
            unlabelled ? "" : ChildLabels.managerKeyOf(manager));
  }

  private List<String> describe(
      Map<ObjectRef, Copy> found, Set<ObjectRef> starting, ObjectRef asker, HasMetadata subject) {
    Map<ObjectRef, String> rolling = new HashMap<>();
    starting.forEach(ref -> rolling.put(ref, ref.toString()));
    found.forEach(
        (ref, copy) -> {
          Workload workload = Workload.of(copy, manager);
          if (ref.equals(asker)
              || copy.isDeleting()
              || workload.appliedAt().isEmpty()
              || !Readiness.mayBeRolling(ref.apiKind(), workload)) {
            return;
          }
          boolean stuck =
              Readiness.hasMissedDeadline(copy)
                  || (Readiness.showsRoll(ref.apiKind(), copy)
                      && Instant.parse(workload.appliedAt())
                          .plus(STUCK_AFTER)
                          .isBefore(wiring.settings().clock().instant()));
          if (stuck) {
            wiring
                .listeners()
                .warnOnce(
                    subject,
                    "",
                    "the roll of "
                        + ref
                        + " is stuck, and other rolls may wait for it. Mend it, or take its edit back.");
          }
          rolling.put(ref, stuck ? ref + " (stuck)" : ref.toString());
        });
    rolling.remove(asker);
    lastSeen.clear();
    lastSeen.addAll(rolling.keySet());
    return rolling.values().stream().sorted().toList();
  }
}

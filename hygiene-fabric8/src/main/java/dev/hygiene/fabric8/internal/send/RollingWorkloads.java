package dev.hygiene.fabric8.internal.send;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.restart.RolloutStatus;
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
 * Finds which of the operator's workloads are rolling. It asks the server for the workloads that
 * our field manager has applied, so the answer survives a restart of the operator. Safe across
 * threads.
 *
 * <p>For example, Deployment B is due to roll. {@link #rolling} lists Deployments, StatefulSets,
 * DaemonSets and any other kind of workload applied so far, and finds that A is rolling. While B
 * waits, later passes call {@link #stillRolling}, which reads only A. Once A has finished,
 * everything is listed again before B may start.
 */
final class RollingWorkloads {
  private static final Duration STUCK_AFTER = Duration.ofMinutes(10);

  private final Wiring wiring;
  private final String manager;
  private final Set<ApiKind> kinds = ConcurrentHashMap.newKeySet();
  private final Set<String> namespaces = ConcurrentHashMap.newKeySet();

  /** Workloads that may roll, and whose write may not have reached the server yet. */
  private final Set<ObjectRef> granted = ConcurrentHashMap.newKeySet();

  /** The workloads that were rolling at the last check. */
  private final Set<ObjectRef> lastRolling = ConcurrentHashMap.newKeySet();

  /**
   * Whether any workload was applied outside applyChildren. Such a workload has no child label, so
   * lists cannot use a label selector.
   */
  private volatile boolean anyUnlabelled;

  RollingWorkloads(Wiring wiring) {
    this.wiring = wiring;
    this.manager = wiring.settings().options().manager();
    Stream.of("Deployment", "StatefulSet", "DaemonSet")
        .forEach(kind -> kinds.add(new ApiKind("apps/v1", kind)));
  }

  void grant(ObjectRef workload) {
    granted.add(workload);
  }

  /** Records that an apply of this workload has ended. */
  void release(ObjectRef workload, boolean listed) {
    granted.remove(workload);
    register(workload, listed);
  }

  boolean hasSeenRolls() {
    return !lastRolling.isEmpty();
  }

  /** As {@link #rolling}, but checks only the workloads that were rolling at the last check. */
  List<String> stillRolling(ObjectRef requester, HasMetadata subject) {
    Map<ObjectRef, Copy> found = new HashMap<>();
    for (ObjectRef ref : lastRolling) {
      found.compute(ref, (unused, none) -> wiring.server().get(ref));
    }
    return describe(found, Set.of(), requester, subject);
  }

  /**
   * The rolling workloads, other than the one that wants to roll.
   *
   * @param subject the object on which a stuck roll is reported
   */
  List<String> rolling(ObjectRef requester, HasMetadata subject, boolean listed) {
    register(requester, listed);
    // Copy the grants before listing. If a grant was released before this line, its write has ended
    // and the lists show it.
    Set<ObjectRef> starting = Set.copyOf(granted);
    Map<ObjectRef, Copy> found = new HashMap<>();
    for (ApiKind kind : kinds) {
      boolean watchesSomeNamespaces =
          wiring.live().caches().watch(kind) && !wiring.live().caches().spanNamespaces(kind);
      Optional<List<ObjectCopy<GenericKubernetesResource>>> everywhere =
          watchesSomeNamespaces
              ? Optional.empty()
              : Permission.orElse(() -> Optional.of(list(kind, "")), Optional::empty);
      for (var workload : everywhere.orElseGet(() -> listInNamespaces(kind, requester))) {
        found.put(Names.of(workload.object()), workload);
      }
    }
    return describe(found, starting, requester, subject);
  }

  private void register(ObjectRef workload, boolean listed) {
    kinds.add(workload.apiKind());
    namespaces.add(workload.namespace());
    if (!listed) {
      anyUnlabelled = true;
    }
  }

  /**
   * Lists a kind in each namespace where a workload has been applied. A 403 is ignored, except for
   * the requester's own kind and namespace.
   */
  private List<ObjectCopy<GenericKubernetesResource>> listInNamespaces(
      ApiKind kind, ObjectRef requester) {
    return namespaces.stream()
        .map(
            namespace ->
                kind.equals(requester.apiKind()) && namespace.equals(requester.namespace())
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
            anyUnlabelled ? "" : ChildLabels.managerKeyOf(manager));
  }

  private List<String> describe(
      Map<ObjectRef, Copy> found,
      Set<ObjectRef> starting,
      ObjectRef requester,
      HasMetadata subject) {
    Map<ObjectRef, String> rolling = new HashMap<>();
    starting.forEach(ref -> rolling.put(ref, ref.toString()));
    found.forEach(
        (ref, copy) -> {
          Workload workload = Workload.of(copy, manager);
          if (ref.equals(requester)
              || copy.isDeleting()
              || workload.appliedAt().isEmpty()
              || !RolloutStatus.mayBeRolling(ref.apiKind(), workload)) {
            return;
          }
          boolean stuck =
              RolloutStatus.hasMissedDeadline(copy)
                  || (RolloutStatus.showsRoll(ref.apiKind(), copy)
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
    rolling.remove(requester);
    lastRolling.clear();
    lastRolling.addAll(rolling.keySet());
    return rolling.values().stream().sorted().toList();
  }
}

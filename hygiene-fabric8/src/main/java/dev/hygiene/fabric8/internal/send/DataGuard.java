package dev.hygiene.fabric8.internal.send;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.children.ClaimTemplates;
import dev.hygiene.core.internal.plan.Owner;
import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.model.ModelShapes;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.server.Endpoints;
import dev.hygiene.fabric8.internal.server.MetadataReader;
import dev.hygiene.fabric8.internal.server.Permission;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one rule on data: no claim, volume, namespace or CRD is deleted unless {@code alsoPrune} has
 * chosen it, neither directly nor by the garbage collector after its owner. It remembers what it
 * has read, so an instance serves one pass.
 */
public final class DataGuard {
  /**
   * The data in one namespace, or in the cluster.
   *
   * @param below by an object's uid, the data that it owns, directly or through others
   * @param doubt what could not be read, so that more may be owned; null if all could
   */
  private record Owned(Map<String, List<ObjectRef>> below, @Nullable String doubt) {}

  private final Wiring wiring;
  private final Map<String, Owned> byNamespace = new HashMap<>();
  private final Map<String, Optional<MetadataReader.Item>> owners = new HashMap<>();

  /** Sends no request. */
  public DataGuard(Wiring wiring) {
    this.wiring = wiring;
  }

  /** Why the object must not be deleted, for its kind alone; null if it may be. */
  public static @Nullable String ofKind(Settings settings, ApiKind kind, HasMetadata object) {
    return KindRules.holdsData(kind) && !settings.alsoPruned().test(object)
        ? "it holds data, and alsoPrune has not chosen it"
        : null;
  }

  /**
   * The same for what its deletion would take along. Only StatefulSets and custom resources own
   * data.
   */
  public @Nullable String ofDependents(HasMetadata object) {
    ObjectRef ref = Names.of(object);
    boolean custom = !ModelShapes.isBuiltIn(wiring.models().classOf(object));
    if ((!custom && !KindRules.leavesPods(ref.apiKind())) || isChosen(object)) {
      return null;
    }
    Owned owned = byNamespace.computeIfAbsent(ref.namespace(), this::search);
    List<ObjectRef> data = owned.below().getOrDefault(object.getMetadata().getUid(), List.of());
    for (ObjectRef dependent : data) {
      Set<String> unread = new HashSet<>();
      Optional<ObjectCopy<HasMetadata>> stored =
          unlessForbidden("get", unread, () -> wiring.server().get(dependent));
      if (!unread.isEmpty() || stored.filter(one -> !isChosen(one.object())).isPresent()) {
        return "deleting it would delete " + dependent + ", and alsoPrune has chosen neither";
      }
    }
    boolean mayOwnMore =
        custom
            || (data.isEmpty()
                && ClaimTemplates.goWithWorkload(wiring.models().liveTree(object, false)));
    return mayOwnMore && owned.doubt() != null
        ? "deleting it may delete data that it owns, and the operator may not %s to find out. Grant that, or choose it with alsoPrune"
            .formatted(owned.doubt())
        : null;
  }

  private boolean isChosen(HasMetadata object) {
    return wiring.settings().alsoPruned().test(object);
  }

  /** An object with a namespace can own only objects in it. */
  private Owned search(String namespace) {
    Map<String, List<ObjectRef>> below = new HashMap<>();
    Set<String> doubts = new TreeSet<>();
    for (ApiKind kind : KindRules.DATA) {
      Endpoints.Endpoint endpoint = requireNonNull(wiring.server().endpoints().of(kind));
      if (endpoint.namespaced() || namespace.isEmpty()) {
        List<MetadataReader.Item> items = new ArrayList<>();
        unlessForbidden(
            "list " + kind.withGroup(),
            doubts,
            () -> wiring.server().metadata().list(endpoint, namespace, "", items::add));
        items.forEach(
            item ->
                ancestorsOf(item, new HashSet<>(), doubts)
                    .forEach(
                        uid ->
                            below
                                .computeIfAbsent(uid, unused -> new ArrayList<>())
                                .add(item.ref())));
      }
    }
    return new Owned(below, doubts.isEmpty() ? null : String.join(" or ", doubts));
  }

  /** A claim that a pod owns is an ephemeral volume, which is meant to go with it. */
  private Set<String> ancestorsOf(MetadataReader.Item item, Set<String> found, Set<String> doubts) {
    for (Owner owner : item.owners()) {
      ObjectRef ref = owner.in(item.ref().namespace());
      if (!ref.apiKind().withGroup().equals("Pod") && found.add(owner.uid())) {
        owners
            .computeIfAbsent(
                owner.uid(),
                uid ->
                    unlessForbidden(
                        "get " + ref.apiKind().withGroup(),
                        doubts,
                        () -> wiring.server().metadata().get(ref)))
            .ifPresent(stored -> ancestorsOf(stored, found, doubts));
      }
    }
    return found;
  }

  private static <R> Optional<R> unlessForbidden(
      String permission, Set<String> doubts, Supplier<@Nullable R> request) {
    return Permission.orElse(
        () -> Optional.ofNullable(request.get()),
        () -> {
          doubts.add(permission);
          return Optional.empty();
        });
  }
}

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
 * Decides whether deleting an object would destroy data. No PersistentVolumeClaim,
 * PersistentVolume, namespace or CRD may be deleted unless {@code alsoPrune} accepts it, either
 * directly or by the garbage collector after its owner.
 *
 * <p>For example, a custom resource owns a StatefulSet, which owns a claim. Before the custom
 * resource is pruned, {@link #ofDependents} lists the claims in its namespace and follows their
 * owner references upwards. It reaches the custom resource, so that is kept. If the operator may
 * not list claims, it is kept too.
 *
 * <p>An instance caches what it has read, so use it for one pass only.
 */
public final class DataGuard {
  /**
   * The objects that hold data in one namespace, or in the whole cluster.
   *
   * @param byOwnerUid for each owner's uid, the objects with data that it owns, directly or through
   *     others
   * @param missingPermissions the permissions that the search lacked, so that it may have missed
   *     some; null if it lacked none
   */
  private record OwnedData(
      Map<String, List<ObjectRef>> byOwnerUid, @Nullable String missingPermissions) {}

  private final Wiring wiring;
  private final Map<String, OwnedData> byNamespace = new HashMap<>();
  private final Map<String, Optional<MetadataReader.Item>> owners = new HashMap<>();

  public DataGuard(Wiring wiring) {
    this.wiring = wiring;
  }

  /** Why the object must not be deleted, judging by its kind alone; null if it may be. */
  public static @Nullable String ofKind(Settings settings, ApiKind kind, HasMetadata object) {
    return KindRules.holdsData(kind) && !settings.alsoPruned().test(object)
        ? "it holds data, and alsoPrune has not chosen it"
        : null;
  }

  /**
   * Why the object must not be deleted, judging by what the garbage collector would delete with it;
   * null if it may be. Only StatefulSets and custom resources are expected to own data.
   */
  public @Nullable String ofDependents(HasMetadata object) {
    ObjectRef ref = Names.of(object);
    boolean custom = !ModelShapes.isBuiltIn(wiring.models().classOf(object));
    if ((!custom && !KindRules.leavesPods(ref.apiKind())) || isChosen(object)) {
      return null;
    }
    OwnedData owned = byNamespace.computeIfAbsent(ref.namespace(), this::search);
    List<ObjectRef> data =
        owned.byOwnerUid().getOrDefault(object.getMetadata().getUid(), List.of());
    for (ObjectRef dependent : data) {
      Set<String> denied = new HashSet<>();
      Optional<ObjectCopy<HasMetadata>> stored =
          unlessForbidden("get", denied, () -> wiring.server().get(dependent));
      if (!denied.isEmpty() || stored.filter(one -> !isChosen(one.object())).isPresent()) {
        return "deleting it would delete " + dependent + ", and alsoPrune has chosen neither";
      }
    }
    boolean mayOwnMore =
        custom
            || (data.isEmpty()
                && ClaimTemplates.goWithWorkload(wiring.models().liveTree(object, false)));
    return mayOwnMore && owned.missingPermissions() != null
        ? "deleting it may delete data that it owns, and the operator may not %s to find out. Grant that, or choose it with alsoPrune"
            .formatted(owned.missingPermissions())
        : null;
  }

  private boolean isChosen(HasMetadata object) {
    return wiring.settings().alsoPruned().test(object);
  }

  /** A namespaced object can own only objects in its namespace, so no others are listed. */
  private OwnedData search(String namespace) {
    Map<String, List<ObjectRef>> byOwnerUid = new HashMap<>();
    Set<String> forbidden = new TreeSet<>();
    for (ApiKind kind : KindRules.DATA) {
      Endpoints.Endpoint endpoint = requireNonNull(wiring.server().endpoints().of(kind));
      if (endpoint.namespaced() || namespace.isEmpty()) {
        List<MetadataReader.Item> items = new ArrayList<>();
        unlessForbidden(
            "list " + kind.withGroup(),
            forbidden,
            () -> wiring.server().metadata().list(endpoint, namespace, "", items::add));
        items.forEach(
            item ->
                ancestorsOf(item, new HashSet<>(), forbidden)
                    .forEach(
                        uid ->
                            byOwnerUid
                                .computeIfAbsent(uid, unused -> new ArrayList<>())
                                .add(item.ref())));
      }
    }
    return new OwnedData(byOwnerUid, forbidden.isEmpty() ? null : String.join(" or ", forbidden));
  }

  /**
   * The uids of an object's owners, their owners, and so on. Pods are skipped: a claim that a pod
   * owns is an ephemeral volume, which is meant to be deleted with it.
   */
  private Set<String> ancestorsOf(
      MetadataReader.Item item, Set<String> found, Set<String> forbidden) {
    for (Owner owner : item.owners()) {
      ObjectRef ref = owner.in(item.ref().namespace());
      if (!ref.apiKind().withGroup().equals("Pod") && found.add(owner.uid())) {
        owners
            .computeIfAbsent(
                owner.uid(),
                uid ->
                    unlessForbidden(
                        "get " + ref.apiKind().withGroup(),
                        forbidden,
                        () -> wiring.server().metadata().get(ref)))
            .ifPresent(stored -> ancestorsOf(stored, found, forbidden));
      }
    }
    return found;
  }

  private static <R> Optional<R> unlessForbidden(
      String permission, Set<String> forbidden, Supplier<@Nullable R> request) {
    return Permission.orElse(
        () -> Optional.ofNullable(request.get()),
        () -> {
          forbidden.add(permission);
          return Optional.empty();
        });
  }
}

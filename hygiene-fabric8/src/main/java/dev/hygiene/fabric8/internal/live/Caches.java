package dev.hygiene.fabric8.internal.live;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.watch.ObjectCache;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All of an operator's caches. Several may watch one kind, such as one for each namespace. */
public record Caches(List<ObjectCache> caches, Models models) {
  /**
   * What the caches have for one object.
   *
   * @param copy null if no cache has it
   * @param version the resourceVersion up to which they have seen all events, or {@link
   *     Copy#NO_VERSION}
   */
  public record Found<T extends HasMetadata>(@Nullable ObjectCopy<T> copy, long version) {}

  /** The newest cached copy, in the class of {@code like}; null if no cache watches its kind. */
  public <T extends HasMetadata> @Nullable Found<T> find(ObjectRef ref, T like) {
    boolean watched = false;
    ObjectCopy<T> newest = null;
    long version = Copy.NO_VERSION;
    for (ObjectCache cache : caches) {
      if (!cache.watches(ref.apiVersion(), ref.kind())) {
        continue;
      }
      watched = true;
      // The version is read first, so that an event between the two lines cannot make an absence
      // look newer than it is.
      version = Math.max(version, Copy.versionOf(cache.resourceVersion()));
      HasMetadata object = cache.get(ref.namespace(), ref.name());
      ObjectCopy<T> copy =
          object == null ? null : new ObjectCopy<>(models.like(like, object), models);
      if (copy != null && (newest == null || copy.version() > newest.version())) {
        newest = copy;
      }
    }
    return watched ? new Found<>(newest, version) : null;
  }

  /** Whether any cache has listed this kind and is running. */
  public boolean watch(ApiKind kind) {
    for (ObjectCache cache : caches) {
      if (cache.watches(kind.apiVersion(), kind.kind())) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether a cache watches this kind in all namespaces, which shows that the operator may list it
   * there.
   */
  public boolean spanNamespaces(ApiKind kind) {
    return caches.stream()
        .anyMatch(
            cache -> cache.watches(kind.apiVersion(), kind.kind()) && cache.spansNamespaces());
  }

  /** The cached objects of any kind with an owner reference to this uid. */
  public List<HasMetadata> ownedBy(String uid) {
    List<HasMetadata> owned = new ArrayList<>();
    for (ObjectCache cache : caches) {
      List<? extends HasMetadata> objects = cache.ownedBy(uid);
      // An informer that stores only some fields may leave out the kind of a generic object.
      if (!objects.isEmpty()
          && objects.get(0).getKind() != null
          && cache.watches(objects.get(0).getApiVersion(), objects.get(0).getKind())) {
        owned.addAll(objects);
      }
    }
    return owned;
  }
}

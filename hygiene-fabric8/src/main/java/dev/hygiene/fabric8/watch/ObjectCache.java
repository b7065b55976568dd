package dev.hygiene.fabric8.watch;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stored objects of one kind, which a watch keeps up to date. Implement it for a framework whose
 * caches are not a {@code SharedIndexInformer}. It may lag, lack objects and strip fields. It must
 * be safe across threads.
 */
public interface ObjectCache {
  /** Whether it has listed the objects of this kind, and its watch is open now. */
  boolean watches(String apiVersion, String kind);

  /**
   * Called each time before an input of a {@linkplain dev.hygiene.fabric8.Dependents dependent} is
   * read. A cache that watches this kind only on demand starts now, and returns once it has listed
   * the objects or has failed to. By default it does nothing.
   */
  default void startWatching(String apiVersion, String kind) {}

  /**
   * The object of this name; null if it has none.
   *
   * @param namespace empty for a cluster-scoped kind
   */
  @Nullable HasMetadata get(String namespace, String name);

  /** The objects with an owner reference to this uid. */
  List<? extends HasMetadata> ownedBy(String uid);

  /** The resourceVersion up to which it has seen all events; empty if that is not known. */
  String resourceVersion();

  /**
   * Whether it is known to watch all namespaces. If so, the children of all owners are found at
   * startup with one request for each kind, instead of one for each namespace.
   */
  default boolean spansNamespaces() {
    return false;
  }
}

package dev.hygiene.fabric8.internal.live;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.watch.ObjectCache;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Adapts a fabric8 informer to {@link ObjectCache}. */
public final class InformerCache<T extends HasMetadata> implements ObjectCache {
  private final SharedIndexInformer<T> informer;
  private final String index = "hygiene.dev/owners-" + UUID.randomUUID();

  /**
   * An informer of generic objects does not expose its kind, so this is null until it has seen an
   * object.
   */
  private volatile @Nullable ApiKind watched;

  private final Set<String> namespaces = ConcurrentHashMap.newKeySet();

  private InformerCache(SharedIndexInformer<T> informer) {
    this.informer = informer;
    Class<T> type = informer.getApiTypeClass();
    this.watched =
        GenericKubernetesResource.class.isAssignableFrom(type)
            ? null
            : new ApiKind(HasMetadata.getApiVersion(type), HasMetadata.getKind(type));
  }

  /** Wraps the informer, and adds an index by owner uid to it. */
  public static <T extends HasMetadata> ObjectCache of(SharedIndexInformer<T> informer) {
    InformerCache<T> cache = new InformerCache<>(informer);
    informer.addIndexers(Map.of(cache.index, cache::ownersOf));
    return cache;
  }

  private List<String> ownersOf(T object) {
    if (watched == null && object.getKind() != null) {
      watched = new ApiKind(object.getApiVersion(), object.getKind());
    }
    if (!spansNamespaces()) {
      namespaces.add(requireNonNullElse(object.getMetadata().getNamespace(), ""));
    }
    return Models.owners(object).stream().map(OwnerReference::getUid).toList();
  }

  @Override
  public boolean watches(String apiVersion, String kind) {
    ApiKind known = watched;
    return known != null
        && known.kind().equals(kind)
        && known.apiVersion().equals(apiVersion)
        && informer.isRunning()
        && informer.hasSynced()
        && informer.isWatching();
  }

  @Override
  public @Nullable HasMetadata get(String namespace, String name) {
    return informer.getStore().getByKey(namespace.isEmpty() ? name : namespace + "/" + name);
  }

  @Override
  public List<? extends HasMetadata> ownedBy(String uid) {
    return informer.getIndexer().byIndex(index, uid);
  }

  @Override
  public String resourceVersion() {
    return requireNonNullElse(informer.lastSyncResourceVersion(), "");
  }

  /**
   * An informer watches either one namespace or all, and does not expose which. Objects from two
   * namespaces show that it is all.
   */
  @Override
  public boolean spansNamespaces() {
    return namespaces.size() > 1;
  }
}

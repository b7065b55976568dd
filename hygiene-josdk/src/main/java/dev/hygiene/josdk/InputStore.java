package dev.hygiene.josdk;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The store of an informer of ConfigMaps or Secrets. It keeps the controller's own objects whole,
 * and of every other only what tells its version. The library reads one of those from the server
 * when pods refer to it and its version has changed, and then keeps digests.
 */
final class InputStore<R extends HasMetadata> extends BasicItemStore<R> {
  static final List<Class<? extends HasMetadata>> KINDS = List.of(ConfigMap.class, Secret.class);

  private final String manager;
  private final String primaryKind;

  InputStore(EventSourceContext<?> controller) {
    super(Cache::metaNamespaceKeyFunc);
    this.manager = controller.getControllerConfiguration().fieldManager();
    this.primaryKind = HasMetadata.getKind(controller.getPrimaryResourceClass());
  }

  @Override
  public @Nullable R put(String key, R object) {
    return super.put(key, isOurs(object.getMetadata()) ? object : versionOf(object));
  }

  @Override
  public boolean isFullState() {
    return false;
  }

  private boolean isOurs(ObjectMeta metadata) {
    return metadata.getOwnerReferences().stream()
            .anyMatch(owner -> primaryKind.equals(owner.getKind()))
        || metadata.getManagedFields().stream()
            .anyMatch(entry -> manager.equals(entry.getManager()));
  }

  // Annotations go too, since kubectl keeps a copy of the data in one. Without managedFields the
  // library does not trust the copy to be whole.
  @SuppressWarnings("unchecked") // The copy has the class of the object.
  private R versionOf(R object) {
    ObjectMeta given = object.getMetadata();
    ObjectMeta kept = new ObjectMeta();
    kept.setNamespace(given.getNamespace());
    kept.setName(given.getName());
    kept.setUid(given.getUid());
    kept.setResourceVersion(given.getResourceVersion());
    kept.setCreationTimestamp(given.getCreationTimestamp());
    HasMetadata copy = object instanceof Secret ? new Secret() : new ConfigMap();
    copy.setMetadata(kept);
    return (R) copy;
  }
}

package dev.hygiene.fabric8;

import dev.hygiene.fabric8.watch.ObjectCache;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.List;

/**
 * A cache of one kind in one namespace, which is refreshed only when a test calls {@link #catchUp}.
 */
final class LaggingCache<T extends HasMetadata> implements ObjectCache {
  private final KubernetesClient client;
  private final String namespace;
  private final Class<T> type;
  private List<T> objects = List.of();
  private String version = "";

  LaggingCache(KubernetesClient client, String namespace, Class<T> type) {
    this.client = client;
    this.namespace = namespace;
    this.type = type;
    catchUp();
  }

  /**
   * Reloads the cache and returns its mutable content, so that a test can strip fields or remove
   * objects.
   */
  List<T> catchUp() {
    var list = client.resources(type).inNamespace(namespace).list();
    objects = new ArrayList<>(list.getItems());
    version = list.getMetadata().getResourceVersion();
    return objects;
  }

  @Override
  public boolean watches(String apiVersion, String kind) {
    return kind.equals(HasMetadata.getKind(type));
  }

  @Override
  public HasMetadata get(String namespace, String name) {
    return objects.stream()
        .filter(object -> object.getMetadata().getName().equals(name))
        .findAny()
        .orElse(null);
  }

  @Override
  public List<T> ownedBy(String uid) {
    return objects.stream().filter(object -> object.hasOwnerReferenceFor(uid)).toList();
  }

  @Override
  public String resourceVersion() {
    return version;
  }
}

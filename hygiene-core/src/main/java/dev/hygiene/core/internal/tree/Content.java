package dev.hygiene.core.internal.tree;

import java.util.Map;
import java.util.Set;

/**
 * Separates the content of a Kubernetes object from its identity and from the metadata that the
 * server maintains.
 */
public final class Content {
  /** The top-level fields that are not content. */
  public static final Set<String> TYPE_FIELDS = Set.of("apiVersion", "kind");

  /** The fields of metadata that are not content. */
  public static final Set<String> SERVER_METADATA =
      Set.of(
          "name",
          "namespace",
          "uid",
          "resourceVersion",
          "generation",
          "creationTimestamp",
          "deletionTimestamp",
          "deletionGracePeriodSeconds",
          "selfLink",
          "managedFields");

  private Content() {}

  /** Removes everything but the content from an object's tree, in place, and returns that tree. */
  public static Map<String, Object> strip(Map<String, Object> object) {
    TYPE_FIELDS.forEach(object::remove);
    Map<String, Object> metadata = Trees.map(object.get("metadata"));
    metadata.keySet().removeIf(SERVER_METADATA::contains);
    if (metadata.isEmpty()) {
      object.remove("metadata");
    }
    return object;
  }
}

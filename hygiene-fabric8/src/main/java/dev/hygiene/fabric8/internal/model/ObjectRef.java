package dev.hygiene.fabric8.internal.model;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Names an object.
 *
 * @param namespace empty if it has none, or leaves it to the client
 */
public record ObjectRef(String apiVersion, String kind, String namespace, String name) {
  /**
   * The object's name.
   *
   * @throws IllegalArgumentException if it has no name, kind or apiVersion
   */
  public static ObjectRef of(HasMetadata object) {
    ObjectMeta metadata =
        requireNonNull(object, "The object is null. Pass a Kubernetes object.").getMetadata();
    ObjectRef ref =
        new ObjectRef(
            requireNonNullElse(object.getApiVersion(), ""),
            requireNonNullElse(object.getKind(), ""),
            metadata == null ? "" : requireNonNullElse(metadata.getNamespace(), ""),
            metadata == null ? "" : requireNonNullElse(metadata.getName(), ""));
    ref.require(ref.kind, ".kind is missing. Set it.");
    ref.require(ref.apiVersion, ".apiVersion is missing. Set it.");
    ref.require(
        ref.name, ".metadata.name is missing. Set it: server-side apply cannot use generateName.");
    return ref;
  }

  /** The key under which something is remembered about the object, in any version of its API. */
  public Fingerprint key(String topic) {
    return Fingerprint.ofText(
        group() + '\n' + kind + '\n' + namespace + '\n' + name + '\n' + topic);
  }

  /**
   * Checks that a live object is the one that this names.
   *
   * @throws IllegalArgumentException if it is another
   */
  public void requireSame(ObjectRef live) {
    boolean sameNamespace =
        namespace.isEmpty() || live.namespace.isEmpty() || namespace.equals(live.namespace);
    if (!sameNamespace
        || !name.equals(live.name)
        || !kind.equals(live.kind)
        || !group().equals(live.group())) {
      throw new IllegalArgumentException(
          "%s (%s): the live object is another one, %s (%s). Pass the one with the same kind, .metadata.namespace and .metadata.name, or null."
              .formatted(this, apiVersion, live, live.apiVersion));
    }
  }

  /** The fields that name the object in a request's body. */
  public Map<String, Object> identify(Map<String, Object> body) {
    Map<String, Object> metadata = new LinkedHashMap<>(Trees.map(body.get("metadata")));
    metadata.put("name", name);
    Map<String, Object> named = new LinkedHashMap<>(body);
    named.putAll(Map.of("apiVersion", apiVersion, "kind", kind, "metadata", metadata));
    return named;
  }

  private String group() {
    return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
  }

  private void require(String value, String complaint) {
    if (value.isBlank()) {
      throw new IllegalArgumentException(toString().strip() + ": " + complaint);
    }
  }

  @Override
  public String toString() {
    return kind + " " + (namespace.isEmpty() ? "" : namespace + "/") + name;
  }
}

package dev.hygiene.core.internal.tree;

/**
 * Names an object.
 *
 * @param namespace empty if it has none, or leaves it to the client
 */
public record ObjectRef(String apiVersion, String kind, String namespace, String name) {
  /** Its kind. */
  public ApiKind apiKind() {
    return new ApiKind(apiVersion, kind);
  }

  /** The same name in another namespace. */
  public ObjectRef in(String other) {
    return new ObjectRef(apiVersion, kind, other, name);
  }

  /** This name, in the given namespace if it states none. */
  public ObjectRef orIn(String other) {
    return namespace.isEmpty() ? in(other) : this;
  }

  /** The key under which something is remembered about the object, in any version of its API. */
  public Fingerprint key() {
    return key("");
  }

  /** The same, for one of several things that are remembered about it. */
  public Fingerprint key(String topic) {
    return FingerprintBuilder.begin()
        .add(groupOf(apiVersion))
        .add(kind)
        .add(namespace)
        .add(name)
        .add(topic)
        .build();
  }

  /** Whether both are in one API group, in whichever version. */
  public boolean isOfGroupOf(ObjectRef other) {
    return apiVersion.equals(other.apiVersion)
        || groupOf(apiVersion).equals(groupOf(other.apiVersion));
  }

  /** The API group of an apiVersion; empty for the core group. */
  public static String groupOf(String apiVersion) {
    return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
  }

  @Override
  public String toString() {
    return kind + " " + (namespace.isEmpty() ? "" : namespace + "/") + name;
  }
}

package dev.hygiene.core.internal.tree;

import org.jspecify.annotations.Nullable;

/** Names an object. Immutable. It is not a record, so that it can cache its {@link #key()}. */
public final class ObjectRef {
  private final String apiVersion;
  private final String kind;
  private final String namespace;
  private final String name;
  private @Nullable Fingerprint key;

  /** The namespace is empty if the object has none, or leaves it to the client. */
  public ObjectRef(String apiVersion, String kind, String namespace, String name) {
    this.apiVersion = apiVersion;
    this.kind = kind;
    this.namespace = namespace;
    this.name = name;
  }

  public String apiVersion() {
    return apiVersion;
  }

  public String kind() {
    return kind;
  }

  public String namespace() {
    return namespace;
  }

  public String name() {
    return name;
  }

  public ApiKind apiKind() {
    return new ApiKind(apiVersion, kind);
  }

  /** The same name in another namespace. */
  public ObjectRef in(String other) {
    return other.equals(namespace) ? this : new ObjectRef(apiVersion, kind, other, name);
  }

  /** This name, in the given namespace if it states none. */
  public ObjectRef orIn(String other) {
    return namespace.isEmpty() ? in(other) : this;
  }

  /** A cache key for the object, which is the same in every version of its API. */
  public Fingerprint key() {
    Fingerprint known = key;
    if (known == null) {
      known = key("");
      key = known;
    }
    return known;
  }

  /** A cache key for one of several things that are remembered about the object. */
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
  public boolean equals(@Nullable Object other) {
    return other instanceof ObjectRef that
        && name.equals(that.name)
        && kind.equals(that.kind)
        && namespace.equals(that.namespace)
        && apiVersion.equals(that.apiVersion);
  }

  @Override
  public int hashCode() {
    return (name.hashCode() * 31 + namespace.hashCode()) * 31 + kind.hashCode();
  }

  @Override
  public String toString() {
    return kind + " " + (namespace.isEmpty() ? "" : namespace + "/") + name;
  }
}

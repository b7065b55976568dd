package dev.hygiene.core.internal.tree;

/** A kind in one version of its API. */
public record ApiKind(String apiVersion, String kind) {
  public ObjectRef named(String namespace, String name) {
    return new ObjectRef(apiVersion, kind, namespace, name);
  }

  /** The kind and group without the version, such as {@code Deployment.apps} or {@code Secret}. */
  public String withGroup() {
    String group = ObjectRef.groupOf(apiVersion);
    return group.isEmpty() ? kind : kind + "." + group;
  }

  /** Whether this is the named kind, in any version of its group. */
  public boolean is(String name, String group) {
    return kind.equals(name) && ObjectRef.groupOf(apiVersion).equals(group);
  }

  @Override
  public String toString() {
    return apiVersion + "/" + kind;
  }
}

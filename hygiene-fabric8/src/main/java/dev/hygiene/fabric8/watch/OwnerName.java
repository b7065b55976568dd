package dev.hygiene.fabric8.watch;

/**
 * Names an owner that should be reconciled.
 *
 * @param namespace empty for a cluster-scoped kind
 */
public record OwnerName(String apiVersion, String kind, String namespace, String name) {
  /** Its key in an informer's store: {@code namespace/name}, or the name alone. */
  public String key() {
    return namespace.isEmpty() ? name : namespace + "/" + name;
  }
}

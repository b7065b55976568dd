package dev.hygiene.core.internal.tree;

import java.util.Map;

/**
 * What the author has passed in. Once a tree has been built, later changes to the object affect
 * neither the tree nor the fingerprint.
 */
public interface Snapshot {
  /** A new, mutable tree. */
  Map<String, Object> tree();

  /** Equal for two objects with exactly the same content, map order included. It builds no tree. */
  Fingerprint fingerprint();

  /** False only if there is no nested {@code metadata} field, such as a pod template has. */
  boolean mayHoldNestedMetadata();

  /** False only if there is no empty list. */
  boolean mayHoldEmptyList();

  /** False only if there is no null and no empty string. */
  boolean mayHoldBlank();
}

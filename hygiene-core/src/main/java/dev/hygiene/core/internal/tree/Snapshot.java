package dev.hygiene.core.internal.tree;

import java.util.Map;

/**
 * A copy of an object that the author has passed in. Later changes to that object do not affect it.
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

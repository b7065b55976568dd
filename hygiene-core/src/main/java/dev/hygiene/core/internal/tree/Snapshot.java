package dev.hygiene.core.internal.tree;

import java.util.Map;

/**
 * A copy of an object that the author has passed in, which later changes to that object do not
 * reach.
 */
public interface Snapshot {
  /** A new, mutable tree. */
  Map<String, Object> tree();

  /**
   * Equal for two objects that were written exactly alike, map order included. It builds no tree.
   */
  Fingerprint fingerprint();

  /** False if it certainly holds no metadata below the object's own, as a pod template does. */
  boolean mayHoldNestedMetadata();

  /** False if it certainly holds no empty list. */
  boolean mayHoldEmptyList();

  /** False if it certainly holds neither a null nor an empty text. */
  boolean mayHoldBlank();
}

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
   * Adds the content to a fingerprint. This is cheaper than building the tree, and map order
   * counts.
   */
  void addTo(FingerprintBuilder fingerprint);

  /** False if it certainly holds no empty list. */
  boolean mayHoldEmptyList();

  /** False if it certainly holds neither a null nor an empty text. */
  boolean mayHoldBlank();
}

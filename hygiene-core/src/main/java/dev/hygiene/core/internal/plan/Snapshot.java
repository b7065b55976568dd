package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Spelling;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Map;

/** What an author has passed, frozen, so that changing the object later changes nothing. */
public interface Snapshot {
  /** A new tree, without identity and server metadata. */
  Map<String, Object> content();

  /** Adds what no other content gives. */
  void spell(Spelling spelling);

  /** False if it is sure to hold no empty list. */
  boolean mayHoldEmptyList();

  /** False if it is sure to hold neither a null nor an empty text. */
  boolean mayHoldBlank();

  /** Of a tree that nobody changes any more. */
  static Snapshot of(Map<String, Object> tree) {
    return new Snapshot() {
      @Override
      public Map<String, Object> content() {
        return Trees.copyMap(tree);
      }

      @Override
      public void spell(Spelling spelling) {
        spelling.add(Fingerprint.spelling(tree));
      }

      @Override
      public boolean mayHoldEmptyList() {
        return Fingerprint.spelling(tree).contains("[]");
      }

      @Override
      public boolean mayHoldBlank() {
        return true;
      }
    };
  }
}

package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Trees;
import java.util.List;
import java.util.Map;

/** What an author has passed, frozen, so that changing the object later changes nothing. */
public interface Snapshot {
  /** A new tree, without identity and server metadata. */
  Map<String, Object> content();

  /** Text that no other content gives, in which an empty list is {@code []}. */
  String text();

  /** False if it is sure to hold neither a null nor an empty text. */
  boolean mayHoldBlank();

  /** This snapshot with other owner references. */
  default Snapshot ownedBy(List<Object> references) {
    Snapshot given = this;
    return new Snapshot() {
      @Override
      public Map<String, Object> content() {
        Map<String, Object> content = given.content();
        Trees.open(content, "metadata").put("ownerReferences", Trees.copy(references));
        return content;
      }

      @Override
      public String text() {
        return given.text() + Fingerprint.spelling(references);
      }

      @Override
      public boolean mayHoldBlank() {
        return given.mayHoldBlank();
      }
    };
  }

  /** Of a tree that nobody changes any more. */
  static Snapshot of(Map<String, Object> tree) {
    return new Snapshot() {
      @Override
      public Map<String, Object> content() {
        return Trees.copyMap(tree);
      }

      @Override
      public String text() {
        return Fingerprint.spelling(tree);
      }

      @Override
      public boolean mayHoldBlank() {
        return true;
      }
    };
  }
}

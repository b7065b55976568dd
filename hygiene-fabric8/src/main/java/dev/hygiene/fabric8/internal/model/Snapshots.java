package dev.hygiene.fabric8.internal.model;

import dev.hygiene.core.internal.plan.Snapshot;
import dev.hygiene.core.internal.tree.FlatTree;
import dev.hygiene.core.internal.tree.Spelling;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Map;

/** The two ways to freeze a desired object. */
final class Snapshots {
  private Snapshots() {}

  /** Of an object that {@link ModelReader} has read. */
  record Read(FlatTree tree) implements Snapshot {
    @Override
    public Map<String, Object> content() {
      return Models.contentOf(Trees.map(tree.build()));
    }

    @Override
    public void spell(Spelling spelling) {
      tree.spell(spelling);
    }

    @Override
    public boolean mayHoldEmptyList() {
      return tree.holdsEmptyList();
    }

    @Override
    public boolean mayHoldBlank() {
      return tree.holdsEmptyText();
    }
  }

  /** Of any other object, as JSON. */
  record Serialised(String text, Models models) implements Snapshot {
    @Override
    public Map<String, Object> content() {
      return Models.contentOf(models.parse(text));
    }

    @Override
    public void spell(Spelling spelling) {
      spelling.add(text);
    }

    @Override
    public boolean mayHoldEmptyList() {
      return text.contains("[]");
    }

    @Override
    public boolean mayHoldBlank() {
      return text.contains("null") || text.contains("\"\"");
    }

    @Override
    public String toString() {
      return "Serialised";
    }
  }
}

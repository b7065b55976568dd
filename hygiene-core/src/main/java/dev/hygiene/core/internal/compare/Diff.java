package dev.hygiene.core.internal.compare;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.fields.FieldSet;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds what changed between two stored versions of an object, whoever wrote it. */
public final class Diff {
  private static final List<String> BOOKKEEPING =
      List.of("managedFields", "resourceVersion", "generation");

  private Diff() {}

  /**
   * The changed paths, including stamps and status. List items are named by their key wherever
   * managedFields show it. In each difference, {@code live} is the earlier value and {@code
   * desired} the later one.
   */
  public static List<Difference> between(Map<String, Object> before, Map<String, Object> after) {
    return between(
        before, after, Stream.concat(entries(before).stream(), entries(after).stream()).toList());
  }

  /** The changed paths of two trees whose managedFields are given separately. */
  public static List<Difference> between(
      Map<String, Object> before, Map<String, Object> after, List<ManagedEntry> entries) {
    List<FieldSet> sets =
        entries.stream().map(ManagedEntry::fields).filter(Objects::nonNull).toList();
    List<Difference> edits = new ArrayList<>();
    visit(Node.untyped(after, before, new Owners(null, sets)), edits);
    return edits;
  }

  /** The entries of an object's managedFields. */
  public static List<ManagedEntry> entries(Map<String, Object> object) {
    return Trees.list(Trees.get(object, "metadata", "managedFields")).stream()
        .map(ManagedEntry::of)
        .toList();
  }

  /** The node's live value is the earlier version, and its desired value the later one. */
  private static void visit(Node node, List<Difference> edits) {
    Path path = node.path();
    Object before = node.live();
    Object after = node.desired();
    if (Objects.equals(Trees.scalar(before), Trees.scalar(after))
        || (path.size() == 2
            && path.parent().name().equals("metadata")
            && BOOKKEEPING.contains(path.name()))) {
      return;
    }
    boolean bothMaps = before instanceof Map && after instanceof Map;
    if (bothMaps || (Stamps.mayHoldStamps(path) && (before == null || after == null))) {
      Trees.keys(node.liveFields(), node.desiredFields())
          .forEach(name -> visit(node.field(name), edits));
    } else if (before instanceof List && after instanceof List) {
      int found = edits.size();
      node.items().forEach(item -> visit(item, edits));
      if (edits.size() == found) {
        edits.add(new Difference(path, Change.Kind.REORDERED, before, after));
      }
    } else {
      edits.add(Difference.between(path, before, after));
    }
  }
}

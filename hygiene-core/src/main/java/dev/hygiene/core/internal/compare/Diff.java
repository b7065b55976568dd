package dev.hygiene.core.internal.compare;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.fields.FieldSet;
import dev.hygiene.core.internal.fields.Item;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.fields.Pairing;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what changed between two stored versions of an object, whoever wrote it. */
public final class Diff {
  private static final List<String> BOOKKEEPING =
      List.of("managedFields", "resourceVersion", "generation");

  private Diff() {}

  /**
   * The changed paths, with list items named by key wherever managedFields tells the key. A
   * difference's live value is the earlier one. Stamps and status are included.
   */
  public static List<Difference> between(Map<String, Object> before, Map<String, Object> after) {
    return between(
        before, after, Stream.concat(entries(before).stream(), entries(after).stream()).toList());
  }

  /** The same for two trees that come without their managedFields. */
  public static List<Difference> between(
      Map<String, Object> before, Map<String, Object> after, List<ManagedEntry> entries) {
    List<FieldSet> sets =
        entries.stream().map(ManagedEntry::fields).filter(Objects::nonNull).toList();
    List<Difference> edits = new ArrayList<>();
    walk(Path.ROOT, before, after, new Owners(null, sets), edits);
    return edits;
  }

  /** The entries of an object's managedFields. */
  public static List<ManagedEntry> entries(Map<String, Object> object) {
    return Trees.list(Trees.get(object, "metadata", "managedFields")).stream()
        .map(ManagedEntry::of)
        .toList();
  }

  private static void walk(
      Path path,
      @Nullable Object before,
      @Nullable Object after,
      Owners owners,
      List<Difference> edits) {
    if (Objects.equals(Trees.scalar(before), Trees.scalar(after))
        || (path.size() == 2
            && path.parent().name().equals("metadata")
            && BOOKKEEPING.contains(path.name()))) {
      return;
    }
    boolean bothMaps = before instanceof Map && after instanceof Map;
    if (bothMaps || (Stamps.mayHoldStamps(path) && (before == null || after == null))) {
      for (String name : Trees.keys(Trees.map(before), Trees.map(after))) {
        walk(
            path.field(name),
            Trees.map(before).get(name),
            Trees.map(after).get(name),
            owners.field(name),
            edits);
      }
    } else if (before instanceof List && after instanceof List) {
      int found = edits.size();
      for (Item item : Pairing.of(Trees.list(after), Trees.list(before), owners)) {
        walk(
            path.child(item.step()),
            item.live(Trees.list(before)),
            item.desired(Trees.list(after)),
            item.owners(),
            edits);
      }
      if (edits.size() == found) {
        edits.add(new Difference(path, Change.Kind.REORDERED, before, after));
      }
    } else {
      edits.add(Difference.between(path, before, after));
    }
  }
}

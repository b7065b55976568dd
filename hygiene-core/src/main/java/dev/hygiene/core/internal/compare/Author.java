package dev.hygiene.core.internal.compare;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.fields.OwnerIndex;
import dev.hygiene.core.internal.tree.Step;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Tells from managedFields who made the write between two successive versions of an object. */
public final class Author {
  private Author() {}

  /**
   * The writer's entry in the later version. There is none after an update that only removes
   * fields, since the server records nothing of it.
   */
  public static Optional<ManagedEntry> of(
      List<Difference> edits, List<ManagedEntry> before, List<ManagedEntry> after) {
    OwnerIndex index = OwnerIndex.ofReadable(after);
    return edits.stream()
        .filter(Author::takesOwnership)
        .map(edit -> index.owners(edit.path()))
        .filter(owners -> owners.size() == 1)
        .map(owners -> owners.get(0))
        .findFirst()
        .or(
            () ->
                after.stream()
                    .filter(entry -> before.stream().noneMatch(old -> isSameWrite(old, entry)))
                    .max(Comparator.comparing(ManagedEntry::time)));
  }

  /**
   * A writer becomes the only owner of a value that it sets. A list whose items are known by their
   * position is one value, so that holds for a removal inside it too.
   */
  private static boolean takesOwnership(Difference edit) {
    return edit.path().steps().stream().anyMatch(Step.Index.class::isInstance)
        || (edit.desired() != null && edit.kind() != Change.Kind.REORDERED);
  }

  /** An entry keeps its time when another writer takes fields from it. */
  private static boolean isSameWrite(ManagedEntry old, ManagedEntry entry) {
    return old.isOfSameWriter(entry) && old.time().equals(entry.time());
  }
}

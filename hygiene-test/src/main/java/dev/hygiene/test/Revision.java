package dev.hygiene.test;

import dev.hygiene.core.internal.compare.Diff;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.fields.OwnerIndex;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.internal.Deletions;
import dev.hygiene.test.internal.ObjectNames;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One change that the server stored.
 *
 * @param before null if the object was created
 * @param after null if it was deleted
 * @param version the resourceVersion of the change, which orders it among all others
 */
record Revision(
    Address.Target target,
    @Nullable Map<String, Object> before,
    @Nullable Map<String, Object> after,
    long version) {
  Address address() {
    return target.address();
  }

  /** The object after the change or, if it is gone, before it. */
  Map<String, Object> object() {
    return Trees.map(after == null ? before : after);
  }

  /** The object as people name it, such as {@code Deployment/web}. */
  String label() {
    return ObjectNames.of(object());
  }

  String uid() {
    return uidOf(object());
  }

  /**
   * Whether this is the object's deletion. One with finalizers is only marked by it, and goes in a
   * later revision.
   */
  boolean deletes() {
    return !Deletions.isBeingDeleted(before) && (after == null || Deletions.isBeingDeleted(after));
  }

  /** Whether it is a deletion that leaves the object's dependents, such as its pods, in place. */
  boolean orphans() {
    return deletes() && Deletions.finalizersOf(after).contains(Deletions.ORPHAN);
  }

  /** Whether it creates the object, or changes more than its metadata and status. */
  boolean changesSpec() {
    return after != null
        && (before == null
            || generationsGained() > 0
            || Trees.keys(before, after).stream()
                .filter(field -> !field.equals("metadata") && !field.equals("status"))
                .anyMatch(field -> !Objects.equals(Trees.get(before, field), object().get(field))));
  }

  /**
   * The changed paths; none for a creation or deletion. In each, {@code live} is the old value and
   * {@code desired} the new one.
   */
  List<Difference> edits() {
    return before == null || after == null ? List.of() : Diff.between(before, after);
  }

  /** What it changed, as reports show it. An object that goes at last was deleted earlier. */
  List<Activity.Change> changes() {
    if (deletes()) {
      return List.of(new Activity.Change("", "deleted", label(), ""));
    }
    String writer = writer();
    return before == null
        ? List.of(new Activity.Change(writer, "created", label(), ""))
        : edits().stream().map(edit -> changeOf(writer, edit)).toList();
  }

  Activity.Change changeOf(String writer, Difference edit) {
    return new Activity.Change(
        writer, edit.kind().name().toLowerCase(Locale.ROOT), label(), edit.path().toString());
  }

  long generationsGained() {
    return Trees.get(before, "metadata", "generation") instanceof Long from
            && Trees.get(after, "metadata", "generation") instanceof Long to
        ? to - from
        : 0;
  }

  /** The field manager that made the change, as far as managedFields tell. */
  String writer() {
    OwnerIndex index = OwnerIndex.of(Diff.entries(Trees.map(after)));
    // A manager that sets a value becomes its owner. Nobody owns a removed field, so for a removal
    // the best evidence is the newest managedFields entry that changed.
    for (Difference edit : edits()) {
      List<ManagedEntry> owners = index.owners(edit.path());
      if (edit.desired() != null && owners.size() == 1) {
        return owners.get(0).manager();
      }
    }
    List<Object> earlier = Trees.list(Trees.get(before, "metadata", "managedFields"));
    return Trees.list(Trees.get(after, "metadata", "managedFields")).stream()
        .filter(entry -> !earlier.contains(entry))
        .map(ManagedEntry::of)
        .max(Comparator.comparing(ManagedEntry::time))
        .map(ManagedEntry::manager)
        .orElse("an unrecorded writer");
  }

  static String uidOf(Map<String, Object> object) {
    return String.valueOf(Trees.get(object, "metadata", "uid"));
  }

  static List<String> ownerUidsOf(Map<String, Object> object) {
    return Trees.list(Trees.get(object, "metadata", "ownerReferences")).stream()
        .map(owner -> String.valueOf(Trees.get(owner, "uid")))
        .toList();
  }

  /**
   * An object's resourceVersion as a number, or 0 if it has none. With a single etcd, versions rise
   * across all objects, so they are unique and can be compared.
   */
  static long versionOf(@Nullable Object object) {
    return Trees.get(object, "metadata", "resourceVersion") instanceof String version
        ? Long.parseLong(version)
        : 0;
  }
}

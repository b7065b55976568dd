package dev.hygiene.test;

import dev.hygiene.core.internal.compare.Diff;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.fields.OwnerIndex;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One change that the server stored.
 *
 * @param before null if the object was created
 * @param after null if it was deleted
 */
record Revision(
    Address.Target target,
    @Nullable Map<String, Object> before,
    @Nullable Map<String, Object> after) {
  Address address() {
    return target.address();
  }

  /** The object as people name it, such as {@code Deployment/web}. */
  String label() {
    return Trees.get(after == null ? before : after, "kind") + "/" + address().name();
  }

  /**
   * The changed paths; none for a creation or deletion. In each, {@code live} is the old value and
   * {@code desired} the new one.
   */
  List<Difference> edits() {
    return before == null || after == null ? List.of() : Diff.between(before, after);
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

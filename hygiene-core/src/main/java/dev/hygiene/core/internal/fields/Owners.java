package dev.hygiene.core.internal.fields;

import dev.hygiene.core.internal.tree.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who owns one position in an object, according to managedFields.
 *
 * @param ours the fields of our own apply at that position, or null if we own nothing there
 * @param others the fields of every other entry that owns something there
 */
public record Owners(@Nullable FieldSet ours, List<FieldSet> others) {
  /** The owners of an object without managedFields. */
  public static final Owners NOBODY = new Owners(null, List.of());

  /** The owners at an object's root, as seen by a manager that applies to the subresource. */
  public static Owners of(List<ManagedEntry> entries, String manager, String subresource) {
    FieldSet ours = null;
    List<FieldSet> others = new ArrayList<>(entries.size());
    for (ManagedEntry entry : entries) {
      if (entry.isApplyOf(manager, subresource)) {
        ours = entry.fields();
      } else if (entry.fields() != null) {
        others.add(entry.fields());
      }
    }
    return new Owners(ours, others);
  }

  /** The owners of a field. */
  public Owners field(String name) {
    return new Owners(ours == null ? null : ours.field(name), othersAt(name));
  }

  /** The other entries' field sets at a field. */
  public List<FieldSet> othersAt(String name) {
    List<FieldSet> deeper = List.of();
    for (int i = 0; i < others.size(); i++) {
      FieldSet child = others.get(i).field(name);
      if (child != null) {
        deeper = deeper.isEmpty() ? new ArrayList<>(others.size()) : deeper;
        deeper.add(child);
      }
    }
    return deeper;
  }

  /** The owners at the end of a path that passes through fields only. */
  public Owners at(Path path) {
    return path.size() == 0 ? this : at(path.parent()).field(path.name());
  }

  /**
   * Whether someone owns a child of the value, which proves that the server merges it child by
   * child.
   */
  public boolean hasOwnedChildren() {
    return oursHasChildren() || othersHaveChildren();
  }

  /** Whether the value is owned only as a whole: it is atomic, or was applied empty. */
  public boolean whole() {
    return (ours != null || !others.isEmpty()) && !hasOwnedChildren();
  }

  /** Whether no one owns anything there. */
  public boolean isNobody() {
    return ours == null && others.isEmpty();
  }

  /** Whether we own a child of the value. */
  public boolean oursHasChildren() {
    return ours != null && ours.hasChildren();
  }

  /** Whether another entry owns a child of the value. */
  public boolean othersHaveChildren() {
    return !others.isEmpty() && others.stream().anyMatch(FieldSet::hasChildren);
  }
}

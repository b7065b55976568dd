package dev.hygiene.core.field;

import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.fields.OwnerIndex;
import dev.hygiene.core.internal.tree.Trees;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Who owns which fields of an object: its managedFields as an immutable value. */
public final class Ownership {
  private final List<ManagedEntry> entries;
  private final OwnerIndex index;

  private Ownership(List<ManagedEntry> entries) {
    this.entries = entries;
    this.index = OwnerIndex.of(entries);
  }

  /**
   * Reads the managedFields of an object that is given as a JSON tree of maps and lists.
   *
   * @throws IllegalArgumentException if they are malformed or of an unknown type
   */
  public static Ownership of(Map<?, ?> object) {
    List<ManagedEntry> entries =
        Trees.list(Trees.get(object, "metadata", "managedFields")).stream()
            .map(entry -> ManagedEntry.of(Trees.copy(entry)))
            .toList();
    try {
      if (entries.stream().anyMatch(entry -> entry.fields() == null)) {
        throw new IllegalArgumentException("an entry is not of type FieldsV1");
      }
      return new Ownership(entries);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "%s %s: .metadata.managedFields cannot be read: %s. Pass the object as the server sent it."
              .formatted(object.get("kind"), Trees.get(object, "metadata", "name"), e.getMessage()),
          e);
    }
  }

  /** Every writer, in the server's order. */
  public List<FieldManager> managers() {
    return managers(entries);
  }

  /** The writers that own the path, something beneath it, or an atomic value that contains it. */
  public List<FieldManager> ownersOf(FieldPath path) {
    return managers(index.owners(path.steps()));
  }

  /** The paths that writers of this name own, through any operation and subresource. */
  public List<FieldPath> pathsOf(String manager) {
    return paths(owner -> owner.name().equals(manager));
  }

  /** The paths that exactly this writer owns. */
  public List<FieldPath> pathsOf(FieldManager manager) {
    return paths(manager::equals);
  }

  private List<FieldPath> paths(Predicate<FieldManager> wanted) {
    return entries.stream()
        .filter(entry -> wanted.test(manager(entry)))
        .flatMap(entry -> entry.paths().stream())
        .distinct()
        .map(FieldPath::new)
        .toList();
  }

  private static List<FieldManager> managers(List<ManagedEntry> entries) {
    return entries.stream().map(Ownership::manager).distinct().toList();
  }

  private static FieldManager manager(ManagedEntry entry) {
    return new FieldManager(entry.manager(), entry.operation(), entry.subresource());
  }

  @Override
  public String toString() {
    return "Ownership" + managers();
  }
}

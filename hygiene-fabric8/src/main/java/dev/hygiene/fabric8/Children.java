package dev.hygiene.fabric8;

import dev.hygiene.fabric8.internal.children.ChildList;
import dev.hygiene.fabric8.internal.children.Entry;
import dev.hygiene.fabric8.internal.external.RecordList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A list for {@link Hygiene#applyChildren(HasMetadata, Children)}, in which children can have
 * options and the list can have a name. Like a builder, it is mutable, and is not safe across
 * threads.
 *
 * <pre>{@code
 * Children.of(config, migration).add(database, ChildOption.after(migration)).named("database")
 * }</pre>
 */
public final class Children {
  private final List<Entry> entries = new ArrayList<>();
  private final List<RecordList> records = new ArrayList<>();
  private String name = "";

  private Children() {}

  /** A list of these children, without options. It may be empty. */
  public static Children of(HasMetadata... children) {
    return of(Arrays.asList(children));
  }

  /** A list of these children, without options. */
  public static Children of(List<? extends HasMetadata> children) {
    Children set = new Children();
    children.forEach(set::add);
    return set;
  }

  /**
   * Adds a child.
   *
   * @throws IllegalArgumentException if the options contradict each other
   */
  public Children add(HasMetadata child, ChildOption... options) {
    entries.add(ChildOption.entry(child, List.of(options)));
    return this;
  }

  /**
   * Adds the owner's records in a system outside the cluster. They are brought in step after the
   * children are written.
   *
   * @param options {@link ChildOption#after} or {@link ChildOption#held}
   */
  public Children add(ExternalSystem.Records<?> external, ChildOption... options) {
    records.add(external.listed(List.of(options)));
    return this;
  }

  /**
   * Names this list, so that one owner can have several sets of children. A call prunes only the
   * children of its own set. To move a child, add it to the new set before you remove it from the
   * old one.
   *
   * <p>To retire a set, pass an empty list with its name. If you only stop passing the set, its
   * children and external records stay until the owner is deleted.
   *
   * @param name any text; it is stored on the children as a digest, so never change it
   */
  public Children named(String name) {
    if (name.isBlank()) {
      throw new IllegalArgumentException(
          "A set of children cannot have a blank name. Give it one, or leave named out.");
    }
    this.name = name;
    return this;
  }

  ChildList list() {
    return new ChildList(name, List.copyOf(entries), List.copyOf(records));
  }
}

package dev.hygiene.fabric8;

import dev.hygiene.fabric8.internal.children.Entry;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A list for {@link Hygiene#applyChildren(HasMetadata, Children)}, in which children can have
 * options and the list can have a name. Like a builder, it is changed by its methods, and is not
 * safe across threads.
 *
 * <pre>{@code
 * Children.of(config, service).add(claim, ChildOption.retained()).named("database")
 * }</pre>
 */
public final class Children {
  private final List<Entry> entries = new ArrayList<>();
  private String name = "";

  private Children() {}

  /** Any number of children without options, also none. */
  public static Children of(HasMetadata... children) {
    return of(Arrays.asList(children));
  }

  /** The same from a list. */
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
   * Makes this one of several sets of the owner. A call prunes only what its own set has listed. To
   * move a child, list it in the new set before the old set drops it.
   *
   * @param name any text; keep it the same for good
   */
  public Children named(String name) {
    if (name.isBlank()) {
      throw new IllegalArgumentException(
          "A set of children cannot have a blank name. Give it one, or leave named out.");
    }
    this.name = name;
    return this;
  }

  String name() {
    return name;
  }

  List<Entry> entries() {
    return List.copyOf(entries);
  }
}

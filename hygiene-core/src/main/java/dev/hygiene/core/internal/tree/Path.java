package dev.hygiene.core.internal.tree;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable sequence of steps from an object's root. A path links to its parent, so extending
 * one copies nothing.
 */
public final class Path {
  /** The object itself. */
  public static final Path ROOT = new Path(null, new Step.Any());

  private final @Nullable Path parent;
  private final Step last;
  private final int size;

  private Path(@Nullable Path parent, Step last) {
    this.parent = parent;
    this.last = last;
    this.size = parent == null ? 0 : parent.size + 1;
  }

  /** The path through the named fields. */
  public static Path of(String... names) {
    Path path = ROOT;
    for (String name : names) {
      path = path.field(name);
    }
    return path;
  }

  /**
   * Reads what {@link #toString} writes.
   *
   * @throws IllegalArgumentException with the position of the syntax error
   */
  public static Path parse(String text) {
    return PathText.parse(text);
  }

  public Path child(Step step) {
    return new Path(this, step);
  }

  public Path field(String name) {
    return child(new Step.Field(name));
  }

  /** This path without its last step. The root is its own parent. */
  public Path parent() {
    return parent == null ? this : parent;
  }

  /** The number of steps. */
  public int size() {
    return size;
  }

  /** The name of the field that this path ends in, or empty text. */
  public String name() {
    return last instanceof Step.Field field ? field.name() : "";
  }

  /** The first steps of this path. */
  public Path prefix(int steps) {
    Path path = this;
    while (path.size > steps) {
      path = path.parent();
    }
    return path;
  }

  /**
   * This path without its last step if that names a set member, since such a step shows a value.
   */
  public Path withoutMember() {
    return last instanceof Step.Member ? parent() : this;
  }

  /** The steps, from the root. */
  public List<Step> steps() {
    Step[] steps = new Step[size];
    for (Path path = this; path.size > 0; path = path.parent()) {
      steps[path.size - 1] = path.last;
    }
    return Arrays.asList(steps);
  }

  /** Whether the other path is this one or lies beneath it. This one may be a pattern. */
  public boolean covers(Path other) {
    return covers(other, Path::matches);
  }

  /**
   * Like {@link #covers}, but a step that names an item by its index matches any step that is not
   * an index, since both may mean the same item.
   */
  public boolean mayCover(Path other) {
    return covers(
        other, (a, b) -> matches(a, b) || (a instanceof Step.Index) != (b instanceof Step.Index));
  }

  private boolean covers(Path other, BiPredicate<Step, Step> matches) {
    if (other.size < size) {
      return false;
    }
    Path theirs = other.prefix(size);
    for (Path ours = this; ours.size > 0; ours = ours.parent(), theirs = theirs.parent()) {
      if (!matches.test(ours.last, theirs.last)) {
        return false;
      }
    }
    return true;
  }

  /** Whether this path is one of these, or lies beneath one. */
  public boolean isWithin(Set<Path> roots) {
    return roots.contains(this) || (size > 0 && parent().isWithin(roots));
  }

  /** The value at this path, or null. */
  public @Nullable Object valueIn(@Nullable Object tree) {
    if (parent == null) {
      return tree;
    }
    Object holder = parent.valueIn(tree);
    return holder == null ? null : child(holder, last);
  }

  /**
   * The values that this pattern selects. A wildcard takes each item of a list or value of a map.
   */
  public Stream<Object> valuesIn(@Nullable Object tree) {
    if (parent == null) {
      return Stream.ofNullable(tree);
    }
    return parent
        .valuesIn(tree)
        .flatMap(
            holder ->
                last instanceof Step.Any
                    ? (Trees.isList(holder) ? Trees.list(holder) : Trees.map(holder).values())
                        .stream().filter(Objects::nonNull)
                    : Stream.ofNullable(child(holder, last)));
  }

  /** The JSON Pointer of this path in a tree that has a value there. */
  public String pointerIn(@Nullable Object tree) {
    StringBuilder pointer = new StringBuilder();
    Object value = tree;
    for (Step step : steps()) {
      String token =
          step instanceof Step.Field field ? field.name() : String.valueOf(indexOf(value, step));
      pointer.append('/').append(token.replace("~", "~0").replace("/", "~1"));
      value = child(value, step);
    }
    return pointer.toString();
  }

  /** Whether a step of a pattern selects the list item that stands at the given index. */
  public static boolean selects(Step step, int index, @Nullable Object item) {
    return step instanceof Step.Any
        || (step instanceof Step.Key key && key.identifies(item))
        || step.equals(new Step.Index(index))
        || step.equals(new Step.Member(Trees.scalar(item)));
  }

  private static @Nullable Object child(@Nullable Object value, Step step) {
    if (step instanceof Step.Field field) {
      return Trees.map(value).get(field.name());
    }
    int index = indexOf(value, step);
    return index < 0 ? null : Trees.list(value).get(index);
  }

  private static int indexOf(@Nullable Object list, Step step) {
    List<Object> items = Trees.list(list);
    for (int i = 0; i < items.size(); i++) {
      if (selects(step, i, items.get(i))) {
        return i;
      }
    }
    return -1;
  }

  // Authors omit key fields that have defaults, so [port=80] also matches [port=80,protocol=TCP].
  private static boolean matches(Step pattern, Step step) {
    return pattern instanceof Step.Any
        || pattern.equals(step)
        || (pattern instanceof Step.Key part
            && step instanceof Step.Key whole
            && part.identifies(whole.fields()));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Path path && size == path.size && steps().equals(path.steps());
  }

  @Override
  public int hashCode() {
    return steps().hashCode();
  }

  @Override
  public String toString() {
    return PathText.format(this);
  }
}

package dev.hygiene.core.field;

import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Text;
import org.jspecify.annotations.Nullable;

/**
 * A place in a Kubernetes object. Immutable.
 *
 * <table>
 * <caption>The steps of a path</caption>
 * <tr><td>{@code .spec.replicas}<td>fields
 * <tr><td>{@code .metadata.labels["app.kubernetes.io/name"]}<td>a key that is not a plain word
 * <tr><td>{@code .spec.ports[port=53,protocol=UDP]}<td>an item of a keyed list
 * <tr><td>{@code .metadata.finalizers[=example.com/cleanup]}<td>a member of a set
 * <tr><td>{@code .rules[0]}<td>a position in a list
 * <tr><td>{@code .webhooks[*].clientConfig}<td>in a pattern, any item or key
 * </table>
 */
public final class FieldPath {
  private final Path path;

  FieldPath(Path path) {
    this.path = path;
  }

  /** The path through the named fields. Each name is one step, even if it contains dots. */
  public static FieldPath of(String... names) {
    return new FieldPath(Path.of(names));
  }

  /**
   * Reads a path in the form that {@link #toString} writes.
   *
   * @throws IllegalArgumentException if the text is not a path
   */
  public static FieldPath parse(String text) {
    try {
      return new FieldPath(Path.parse(text));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          ("%s is not a field path: %s. Write it like .spec.replicas,"
                  + " .spec.containers[name=app].image or .metadata.labels[\"example.com/key\"].")
              .formatted(Text.value(text), e.getMessage()),
          e);
    }
  }

  /** Whether the other path is this one or lies beneath it. This one may hold {@code [*]}. */
  public boolean covers(FieldPath other) {
    return path.covers(other.path);
  }

  Path steps() {
    return path;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FieldPath that && path.equals(that.path);
  }

  @Override
  public int hashCode() {
    return path.hashCode();
  }

  @Override
  public String toString() {
    return path.toString();
  }
}

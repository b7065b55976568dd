package dev.hygiene.core.internal.compare;

import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.List;
import java.util.Map;

/**
 * A desired and a live object as trees, with their type and the owners of their fields.
 *
 * @param desired has no name, namespace or kind, and none of the metadata that the server writes
 * @param live shares parts with the caller's object, so it must never be edited
 */
public record DesiredAndLive(
    Map<String, Object> desired,
    Map<String, Object> live,
    Shape shape,
    Owners owners,
    Canonical canonical) {
  /** The node at which a walk starts. */
  public Node root() {
    return new Node(Path.ROOT, desired, live, shape, owners, canonical, null, null);
  }

  /** This pair with a deep copy of desired, which may be edited. */
  public DesiredAndLive copy() {
    return new DesiredAndLive(Trees.copyMap(desired), live, shape, owners, canonical);
  }

  /**
   * A copy of this pair in which desired sets these fields to null, wherever their struct exists.
   */
  public DesiredAndLive withNullsAt(List<Path> fields) {
    DesiredAndLive copy = copy();
    for (Path field : fields) {
      if (field.parent().valueIn(copy.desired) instanceof Map<?, ?> struct) {
        Trees.map(struct).put(field.name(), null);
      }
    }
    return copy;
  }

  /** This pair with different owners. */
  public DesiredAndLive ownedBy(Owners others) {
    return new DesiredAndLive(desired, live, shape, others, canonical);
  }

  @Override
  public String toString() {
    return "DesiredAndLive";
  }
}

package dev.hygiene.core.internal.schema;

import dev.hygiene.core.internal.tree.Path;
import java.util.Set;

/**
 * What the server has published about a kind that the tables do not know. Its CRD may have changed
 * since.
 *
 * @param hasStatus whether status is a subresource, so that an apply of the object ignores it
 * @param closedTemplates the places where a pod template could have no annotations
 */
public record Schema(Shape shape, boolean hasStatus, Set<Path> closedTemplates) {
  /** Stands for a schema that the server would not give. */
  public static final Schema NONE = new Schema(Shape.UNKNOWN, false, Set.of());

  /** Whether this is more than {@link #NONE}. */
  public boolean exists() {
    return shape != Shape.UNKNOWN;
  }
}

package dev.hygiene.core.internal.schema;

import dev.hygiene.core.internal.tree.Path;
import java.util.Set;

/**
 * The published schema of a kind that is not built in. It is cached, so the CRD may have changed
 * since.
 *
 * @param hasStatus whether status is a subresource, so that an apply of the object ignores it
 * @param closedTemplates the usual paths of a pod template at which this schema allows no
 *     annotations
 * @param reports how much of a status it declares
 */
public record Schema(Shape shape, boolean hasStatus, Set<Path> closedTemplates, Reports reports) {
  /** What a controller may write about an object of the kind. */
  public enum Reports {
    NOTHING,
    STATUS,
    CONDITIONS
  }

  /** Used when the server does not provide a schema. */
  public static final Schema NONE = new Schema(Shape.UNKNOWN, false, Set.of(), Reports.NOTHING);

  /** Whether the server provided a schema. */
  public boolean exists() {
    return shape != Shape.UNKNOWN;
  }
}

package dev.hygiene.core.internal.canonical;

/**
 * What the server has published about a kind that the tables do not know. Its CRD may have changed
 * since.
 *
 * @param hasStatus whether status is a subresource, so that an apply of the object ignores it
 */
public record Schema(Shape shape, boolean hasStatus) {
  /** Stands for a schema that the server would not give. */
  public static final Schema NONE = new Schema(Shape.UNKNOWN, false);

  /** Whether this is more than {@link #NONE}. */
  public boolean exists() {
    return shape != Shape.UNKNOWN;
  }
}

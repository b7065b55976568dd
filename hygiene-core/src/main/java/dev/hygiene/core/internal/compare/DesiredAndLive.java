package dev.hygiene.core.internal.compare;

import dev.hygiene.core.internal.canonical.Canonical;
import dev.hygiene.core.internal.canonical.Shape;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Map;

/**
 * A desired and a live tree, with all that is needed to walk them together.
 *
 * @param desired holds neither the object's identity nor server metadata
 * @param live shares parts with the caller's object, so it must never be edited
 */
public record DesiredAndLive(
    Map<String, Object> desired,
    Map<String, Object> live,
    Shape shape,
    Owners owners,
    Canonical canonical) {
  /** The same, with a copy of desired that may be edited. */
  public DesiredAndLive copy() {
    return new DesiredAndLive(Trees.copyMap(desired), live, shape, owners, canonical);
  }

  @Override
  public String toString() {
    return "DesiredAndLive";
  }
}

package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.canonical.Shape;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.metadata.MetadataFilter;

/**
 * What the author chose about every object.
 *
 * @param force whether fields are taken from other managers
 */
public record Options(
    String manager, MetadataFilter filter, Predecessors predecessors, Masks masks, boolean force) {
  /** The masks for the object of an intent. */
  public Masks masksFor(Intent intent) {
    Target target = intent.target();
    return masks.forKind(
        target.ref().apiVersion(),
        target.ref().kind(),
        target.builtIn() ? target.shape() : Shape.UNKNOWN);
  }

  boolean isOurs(String name) {
    return name.equals(manager) || predecessors.whole().contains(name);
  }
}

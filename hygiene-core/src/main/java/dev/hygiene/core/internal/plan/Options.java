package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.children.Membership;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.schema.Shape;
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

  /**
   * These options, taking back what desired sets from the two stand-ins that can hold our own
   * fields: the manager that creates a successor, and the one that gets a child's fields after its
   * managedFields were wiped.
   */
  Options reclaiming(Desired desired, Copy live) {
    Membership membership = desired.membership();
    boolean untracked = live.managedFields().isEmpty();
    boolean successor = false;
    for (ManagedEntry entry : live.managedFields()) {
      untracked |= entry.manager().equals(Predecessors.UNTRACKED);
      successor |= entry.manager().equals(RecreatePlan.MANAGER);
    }
    return successor || (untracked && membership != null)
        ? new Options(manager, filter, predecessors.and(RecreatePlan.MANAGER), masks, force)
        : this;
  }

  boolean isOurs(String name) {
    return name.equals(manager) || predecessors.whole().contains(name);
  }
}

package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.children.Membership;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.metadata.MetadataFilter;

/**
 * The author's options that apply to every object.
 *
 * @param force whether an apply takes conflicting fields from other managers
 */
public record Options(
    String manager, MetadataFilter filter, Predecessors predecessors, Masks masks, boolean force) {
  public Masks masksFor(Intent intent) {
    Target target = intent.target();
    return masks.forKind(
        target.ref().apiVersion(),
        target.ref().kind(),
        target.builtIn() ? target.shape() : Shape.UNKNOWN);
  }

  /**
   * These options, extended to take desired's fields back from the two placeholder managers that
   * can hold them: {@link RecreatePlan#MANAGER}, and {@link Predecessors#UNTRACKED} if a child's
   * managedFields were cleared. Adding the first as a predecessor brings in the second.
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

package dev.hygiene.fabric8.internal.send;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.children.Membership;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.Intent;
import dev.hygiene.core.internal.plan.Owner;
import dev.hygiene.core.internal.plan.Plan;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.live.Call;
import dev.hygiene.fabric8.internal.server.MetadataReader;
import dev.hygiene.fabric8.internal.server.Permission;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a plan does that cannot be undone (a creation, a roll or a new owner reference), and
 * has it confirmed before the plan is sent.
 */
record Safeguards(Wiring wiring) {
  /**
   * Why the plan must not be sent; null if it may be.
   *
   * @param live null if the plan creates the object
   */
  Confirmation.@Nullable Objection objection(
      Call<?> call, Plan plan, @Nullable Copy live, Confirmation confirmation) {
    if (!(call.intent() instanceof Desired desired)) {
      return null;
    }
    if (live == null) {
      return confirmation.objection(Confirmation.Write.CREATION);
    }
    Membership membership = desired.membership();
    boolean adopts = false;
    for (Owner owner : Owner.addedBy(plan.body(), live)) {
      if (membership != null && owner.uid().equals(membership.labels().ownerUid())) {
        adopts = true;
      } else if (mayBeOrphan(live)
          && isGoneOrGoing(owner.in(call.ref().namespace()), owner.uid())) {
        return new Confirmation.Objection(
            Outcome.GONE, "its owner, " + owner + ", is gone or going");
      }
    }
    if (plan.changesTemplate()) {
      return confirmation.objection(Confirmation.Write.RESTART);
    }
    return adopts ? confirmation.objection(Confirmation.Write.ADOPTION) : null;
  }

  /**
   * Whether the object looks as {@code kubectl delete --cascade=orphan} of its owner would leave
   * it: we have applied it, and it has no owner reference.
   */
  private boolean mayBeOrphan(Copy live) {
    String manager = wiring.settings().options().manager();
    return Trees.list(live.metadata().get("ownerReferences")).isEmpty()
        && live.managedFields().stream().anyMatch(entry -> entry.isApplyOf(manager, Intent.OBJECT));
  }

  /** An owner that the operator cannot read is assumed to exist. */
  private boolean isGoneOrGoing(ObjectRef ref, String uid) {
    if (wiring.server().endpoints().of(ref.apiKind()) == null) {
      return false;
    }
    return Permission.orElse(
        () -> {
          MetadataReader.Item stored = wiring.server().metadata().get(ref);
          return stored == null || !stored.uid().equals(uid) || stored.isDeleting();
        },
        () -> false);
  }
}

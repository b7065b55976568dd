package dev.hygiene.core.internal.plan;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.restart.RestartDecision;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A write, as a value: what to send, why, and what follows for the pods.
 *
 * @param patches the requests, in order. Most plans have one
 * @param reasons why it is needed; empty for a creation
 * @param restart what follows if the server stores the patches as they are
 * @param memory what to remember while it is on its way, since its reply can be lost
 * @param apply what {@link Review} needs to know of an apply; null for an edit of metadata
 */
public record Plan(
    List<Patch> patches,
    List<Reason> reasons,
    RestartDecision restart,
    TakenOver takenOver,
    List<Warning> warnings,
    Memory memory,
    @Nullable Apply apply)
    implements Decision.Patches {

  /**
   * One difference that the write mends.
   *
   * @param change the difference as it may be shown
   * @param isRepair whether another writer caused it
   */
  public record Reason(Difference difference, Change change, boolean isRepair) {}

  /**
   * A takeover that comes with the write.
   *
   * @param from the managers that give up fields
   * @param removed what they wrote, and the write removes
   */
  public record TakenOver(List<String> from, List<FieldPath> removed) {
    static final TakenOver NOTHING = new TakenOver(List.of(), List.of());
  }

  /**
   * The particulars of an apply.
   *
   * @param satisfiedBefore whether the object once satisfied this very desired state
   * @param changesTemplate whether it is meant to change the pod template
   * @param displaces whether the server would refuse it without the change of ownership before it
   * @param held see {@link Receipt#held}
   * @param admitted when admission last saw desired, if a {@link StoredReceipt} keeps this write
   *     from showing it again
   */
  public record Apply(
      Desired desired,
      boolean satisfiedBefore,
      boolean changesTemplate,
      boolean displaces,
      @Nullable List<String> held,
      @Nullable Long admitted) {}

  /** A patch of metadata, which rolls no pod. */
  static Plan ofMetadata(Patch patch, List<Difference> differences, Masks masks, Live live) {
    List<Reason> reasons =
        differences.stream()
            .map(difference -> new Reason(difference, masks.show(difference, null), false))
            .toList();
    return new Plan(
        List.of(patch),
        reasons,
        RestartDecision.NONE,
        TakenOver.NOTHING,
        List.of(),
        live.memory().inDoubt(),
        null);
  }

  /** The tree that its last patch sends. */
  public Map<String, Object> body() {
    return Trees.map(lastPatch().content());
  }

  /** The reasons, masked. */
  public List<Change> changes() {
    return reasons.stream().map(Reason::change).toList();
  }

  @Override
  public List<Difference> differences() {
    return reasons.stream().map(Reason::difference).toList();
  }

  /** The restart that is still to come, whether or not the write is sent. */
  public RestartDecision pending() {
    return restart.isPending() ? restart : RestartDecision.NONE;
  }

  /** Whether it is meant to change the pod template. */
  public boolean changesTemplate() {
    return apply != null && apply.changesTemplate();
  }

  /** Whether it only puts back what another writer has undone, so that it may wait. */
  public boolean onlyRepairs() {
    return apply != null && apply.satisfiedBefore() && reasons.stream().allMatch(Reason::isRepair);
  }

  @Override
  public String toString() {
    return "Plan" + changes();
  }
}

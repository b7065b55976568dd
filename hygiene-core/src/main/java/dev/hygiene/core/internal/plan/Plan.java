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
 * A planned write: what to send, why, and what it means for the pods.
 *
 * @param patches the requests, in order. Most plans have one
 * @param reasons why the write is needed; empty for a creation
 * @param restart what happens to the pods if the server stores the patches unchanged
 * @param memory what to remember before sending, in case the reply is lost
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
   * One difference that the write removes.
   *
   * @param change the difference with its secret values masked
   * @param isRepair whether another writer caused it
   */
  public record Reason(Difference difference, Change change, boolean isRepair) {}

  /**
   * A takeover that is part of the write.
   *
   * @param from the managers that give up fields
   * @param removed their fields that the write removes, because desired lacks them
   */
  public record TakenOver(List<String> from, List<FieldPath> removed) {
    static final TakenOver NOTHING = new TakenOver(List.of(), List.of());
  }

  /**
   * The details of an apply.
   *
   * @param satisfiedBefore whether a receipt shows that the object once satisfied this desired
   *     state
   * @param changesTemplate whether the apply is meant to change the pod template
   * @param needsOwnershipPatch whether the server may refuse the apply without the ownership patch
   *     before it
   * @param held see {@link Receipt#held}
   * @param admitted when admission last saw desired, if a {@link StoredReceipt} explains some
   *     differences. The new receipt keeps that time, so that this write does not postpone its
   *     expiry
   */
  public record Apply(
      Desired desired,
      boolean satisfiedBefore,
      boolean changesTemplate,
      boolean needsOwnershipPatch,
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

  public boolean changesTemplate() {
    return apply != null && apply.changesTemplate();
  }

  /**
   * Whether the write only restores what another writer has changed. Only such a write may be held
   * back in a fight.
   */
  public boolean onlyRepairs() {
    return apply != null && apply.satisfiedBefore() && reasons.stream().allMatch(Reason::isRepair);
  }

  @Override
  public String toString() {
    return "Plan" + changes();
  }
}

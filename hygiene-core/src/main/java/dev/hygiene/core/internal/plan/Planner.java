package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.EntryVersions;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.restart.LastSeenWorkload;
import dev.hygiene.core.internal.restart.PodTemplates;
import dev.hygiene.core.internal.restart.Rollout;
import dev.hygiene.core.internal.stored.GenerateNameMark;
import dev.hygiene.core.internal.stored.RestartInputs;
import dev.hygiene.core.restart.RestartDecision;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a call must send. It is pure: it changes nothing and calls nothing back, and what it
 * needs from the server it returns as a {@link Decision}, to be asked again with the answer.
 */
public record Planner(Options options) {
  /** Decides for an object that exists. */
  public Decision plan(Intent intent, Live live, Evidence evidence) {
    if (evidence.mayAsk()
        && (live.trust() == Live.Trust.STALE || live.trust() == Live.Trust.REDUCED)) {
      return new Decision.NeedsRead();
    }
    if (live.isSuccessorOf(intent.target())) {
      return new Decision.Gone();
    }
    if (intent instanceof Desired desired && isSettled(desired, live, evidence)) {
      return Decision.Quiet.of(live);
    }
    if (intent instanceof Lookup lookup) {
      return lookup.plan(live);
    }
    if (intent instanceof Removal removal) {
      return removal.plan(options, live);
    }
    Decision outdated = evidence.mayAsk() && !evidence.ownersMended() ? mendVersions(live) : null;
    if (outdated != null) {
      return outdated;
    }
    if (intent instanceof MetadataEdit edit) {
      return new MetadataPlanner(options, live, evidence).plan(edit);
    }
    if (intent instanceof DesiredStatus status) {
      return new StatusPlanner(options, status, live, evidence).plan();
    }
    Desired desired = ((Desired) intent).given(evidence);
    return new ApplyPlanner(options.reclaiming(desired, live.copy()), desired, live, evidence)
        .plan();
  }

  /**
   * Whether an earlier call found nothing to do for this very version, desired state and restart
   * inputs. An idle pass ends here, without building a tree of either object.
   */
  private static boolean isSettled(Desired desired, Live live, Evidence evidence) {
    Memory memory = live.memory();
    Receipt receipt = memory.receiptFor(desired);
    long version = memory.version().number();
    RestartInputs inputs = desired.inputs();
    return receipt != null
        && receipt.isAt(version, evidence.now())
        && receipt.fingerprint().equals(desired.fingerprint())
        && live.mayUseReceiptFor(desired)
        && (inputs == null
            || (memory.pods().isUpToDate(version, inputs, evidence.inputs())
                && PodTemplates.showsPods(live.copy())));
  }

  /**
   * Moves our entries of managedFields to the newest API version that we use; null if they are
   * there.
   */
  private @Nullable Decision mendVersions(Live live) {
    Copy copy = live.copy();
    Predicate<ManagedEntry> outdated =
        entry -> EntryVersions.isOursAndOlder(entry, options.manager(), copy.apiVersion());
    for (ManagedEntry entry : copy.managedFields()) {
      if (outdated.test(entry)) {
        // A cache may keep only some entries, and the patch replaces them all.
        return live.isFresh()
            ? new Decision.NeedsOwners(Patch.managedFields(EntryVersions.move(copy, outdated)))
            : new Decision.NeedsRead();
      }
    }
    return null;
  }

  /** Decides for an object that does not exist. Only an apply of the object itself creates it. */
  public Decision planAbsent(Intent intent, Memory memory, Evidence evidence) {
    if (!(intent instanceof Desired written)) {
      return new Decision.Gone();
    }
    if (evidence.mayAskForSchemaOf(intent.target())
        && (written.inputs() != null || written.mayHoldBlankKey())) {
      return new Decision.NeedsSchema();
    }
    Desired desired = written.under(evidence.schema());
    Map<String, Object> body = ChildMarks.add(options, desired, null, firstBody(options, desired));
    return creation(
        desired,
        body,
        desired.inputs() == null
            ? memory
            : memory.with(LastSeenWorkload.NONE.sending(null, body, evidence.inputs().latest())));
  }

  static Map<String, Object> firstBody(Options options, Desired desired) {
    return Rollout.first(
        ApplyBody.first(options, desired), desired.inputs(), desired.carriesHash());
  }

  static Plan creation(Desired desired, Map<String, Object> body, Memory memory) {
    Map<String, Object> sent =
        GenerateNameMark.add(body, desired.stamps(), Map.of(), Owners.NOBODY);
    return new Plan(
        List.of(new Patch(Patch.Type.APPLY, "", sent, true)),
        List.of(),
        RestartDecision.NONE,
        Plan.TakenOver.NOTHING,
        Warnings.about(desired, Map.of()),
        memory.inDoubt(),
        new Plan.Apply(desired, false, false, false, null, null));
  }
}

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
 * Decides what a call must send. It is a pure function of the {@link Intent}, the {@link Live}
 * object and the {@link Evidence}. If it needs something from the server, it returns a {@link
 * Decision.Question}. The caller fetches the answer and calls it again.
 *
 * <p>For example, an operator applies a Deployment with a new image, and the informer's copy is
 * older than our last write. The first call returns {@link Decision.NeedsRead}. Given the fresh
 * copy, the second finds that the pods would roll, and returns {@link Decision.NeedsPermit}. Given
 * the permit, the third returns a {@link Plan}. On the next pass, the receipt of that write
 * matches, so the call {@link #isSettled} and needs no plan.
 */
public record Planner(Options options) {
  /** Decides for an object that exists. */
  public Decision plan(Intent intent, Live live, Evidence evidence) {
    if (evidence.mayAsk() && live.needsRead()) {
      return new Decision.NeedsRead();
    }
    if (live.isSuccessorOf(intent.target())) {
      return new Decision.Gone();
    }

    if (intent instanceof Lookup lookup) {
      return lookup.plan(live);
    }
    if (intent instanceof Removal removal) {
      return removal.plan(options, live);
    }
    Decision outdated =
        evidence.mayAsk() && !evidence.ownersPatched() ? migrateEntryVersions(live) : null;
    if (outdated != null) {
      return outdated;
    }
    if (intent instanceof MetadataEdit edit) {
      return new MetadataPlanner(options, live, evidence).plan(edit);
    }
    if (intent instanceof DesiredStatus status) {
      return new StatusPlanner(options, status, live, evidence).plan();
    }
    Desired desired = ((Desired) intent).withAnswers(evidence);
    return new ApplyPlanner(options.reclaiming(desired, live.copy()), desired, live, evidence)
        .plan();
  }

  /**
   * Whether an earlier call has found nothing to do for exactly this resourceVersion and intent,
   * and the pods are known to have read these restart inputs. An idle pass ends here, usually
   * without building a tree of either object. The evidence needs no schema.
   */
  public static boolean isSettled(Intent intent, Live live, Evidence evidence) {
    Memory memory = live.memory();
    long version = memory.version().number();
    Receipt receipt = intent instanceof Desired ? memory.object() : memory.status();
    if (receipt == null
        || !receipt.isAt(version, evidence.now())
        || live.needsRead()
        || live.isSuccessorOf(intent.target())) {
      return false;
    }
    if (!(intent instanceof Desired desired)) {
      return intent instanceof DesiredStatus status
          && memory.lastStatus().settledCall() == status.fingerprint(live.copy());
    }
    RestartInputs inputs = desired.inputs();
    return receipt.fingerprint().equals(desired.fingerprint())
        && live.mayUseReceiptFor(desired)
        && (inputs == null
            || (memory.pods().isUpToDate(version, inputs, evidence.inputs())
                && PodTemplates.showsPods(live.copy())));
  }

  /**
   * Asks to move the managedFields entries of our metadata patches to the API version of this call.
   * Returns null if none is in an older version. See {@link EntryVersions} for the reason.
   */
  private @Nullable Decision migrateEntryVersions(Live live) {
    Copy copy = live.copy();
    Predicate<ManagedEntry> outdated =
        entry -> EntryVersions.isOursAndOlder(entry, options.manager(), copy.apiVersion());
    for (ManagedEntry entry : copy.managedFields()) {
      if (outdated.test(entry)) {
        // A cache may keep only some entries, and the patch replaces them all.
        return live.isFresh()
            ? new Decision.NeedsOwners(
                Patch.managedFields(EntryVersions.move(copy, outdated)), false)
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
    Desired desired = written.withSchema(evidence.schema());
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

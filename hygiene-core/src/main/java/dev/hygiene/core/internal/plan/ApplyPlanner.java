package dev.hygiene.core.internal.plan;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.OwnerIndex;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.restart.LastSeenWorkload;
import dev.hygiene.core.internal.restart.PodReplacement;
import dev.hygiene.core.internal.restart.PodTemplates;
import dev.hygiene.core.internal.restart.RestartCheck;
import dev.hygiene.core.internal.restart.RestartChecker;
import dev.hygiene.core.internal.restart.Rollout;
import dev.hygiene.core.internal.restart.RunningPods;
import dev.hygiene.core.internal.restart.Workload;
import dev.hygiene.core.internal.stored.RestartInputs;
import dev.hygiene.core.internal.stored.WriteTime;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.restart.RestartDecision;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans an apply to an object that exists. Each step may end in a question, and once that is
 * answered the planning starts again from the top.
 *
 * <ol>
 *   <li>If the apply has a restart hash, {@link RestartChecker} finds out whether the inputs call
 *       for a roll.
 *   <li>If no roll is to be made, the baseline is right and a {@link Receipt} is valid, there is
 *       nothing to send.
 *   <li>{@link ThreeWayDiff} compares, and a {@link StoredReceipt} removes the differences that a
 *       webhook caused. If none is left, the result is a new receipt.
 *   <li>The write is refused if the object is someone else's, or if a field that is in the way
 *       cannot be removed.
 *   <li>{@link Rollout} chooses the pod template to send, and {@link ApplyPatches} builds the
 *       requests.
 * </ol>
 *
 * <p>For example, a ConfigMap has changed, and the desired Deployment has not. Step 1 finds that a
 * roll is due, so the receipt is skipped. Step 3 finds no drift, but the restart hash and the
 * baseline must change. Once the roll policies permit it, the plan is one apply with those two
 * annotations.
 */
record ApplyPlanner(Options options, Desired desired, Live live, Evidence evidence) {

  Decision plan() {
    RestartInputs inputs = desired.inputs();
    if (inputs != null) {
      return planWithHash(inputs, workload());
    }
    Receipt receipt = validReceipt();
    return receipt == null
        ? compare(RestartCheck.NONE, false)
        : quiet(receipt, RestartCheck.NONE, List.of());
  }

  /** A receipt does not cover the restart inputs, so they are checked before the receipt is. */
  private Decision planWithHash(RestartInputs inputs, Workload workload) {
    boolean atBaseline =
        inputs.annotation().equals(workload.baseline()) && PodTemplates.hasPods(workload.tree());
    if (evidence.mayAsk() && !atBaseline && !live.showsAll(false)) {
      return new Decision.NeedsRead();
    }
    Decision withoutWait = planWithoutWaitFor(inputs, workload);
    if (withoutWait != null) {
      return withoutWait;
    }
    RestartQuestions questions = new RestartQuestions(options, desired, live, workload, evidence);
    RestartCheck check = questions.check(desired.replacementOf(workload), permit());
    Decision question = questions.after(check);
    if (question != null) {
      return question;
    }
    boolean rolls = check.due() && !desired.waits();
    Receipt receipt =
        !rolls && Objects.equals(check.baseline(), workload.annotation()) ? validReceipt() : null;
    return receipt == null ? compare(check, false) : quiet(receipt, check, List.of());
  }

  /**
   * Plans without waiting for a required input that has always been missing: no pod can have
   * started without it, so a roll harms none. Returns null if there is no such input, or if pods
   * are running anyway, since the input may then have existed for a while without our seeing it.
   */
  private @Nullable Decision planWithoutWaitFor(RestartInputs inputs, Workload workload) {
    RestartInputs awaited = inputs.notWaitingFor(workload::hasNeverHad);
    if (awaited.lacking().equals(inputs.lacking())) {
      return null;
    }
    if (evidence.mayAsk() && !live.showsStatus()) {
      return new Decision.NeedsRead();
    }
    RunningPods pods = workload.hasReadyPods() ? evidence.pods() : RunningPods.NONE;
    if (pods != null && !pods.equals(RunningPods.NONE)) {
      return null;
    }
    Desired next = desired.with(awaited, desired.target().uid()).withSchema(evidence.schema());
    Decision decision = new ApplyPlanner(options, next, live, evidence).plan();
    return pods == null && decision instanceof Decision.NeedsPermit
        ? new Decision.NeedsPods(RunningPods.selectorOf(workload))
        : decision;
  }

  private RestartChecker.Permit permit() {
    if (desired.waits()) {
      return RestartChecker.Permit.WAITS;
    }
    return evidence.waitReason() == null
        ? RestartChecker.Permit.UNDECIDED
        : RestartChecker.Permit.GRANTED;
  }

  /** The receipt, if it is for this desired state, and the version or our fields are unchanged. */
  private @Nullable Receipt validReceipt() {
    Receipt receipt = receipt();
    if (receipt == null || !live.mayUseReceiptFor(desired)) {
      return null;
    }
    long version = live.memory().version().number();
    boolean valid =
        (version != Copy.NO_VERSION && version == receipt.version())
            || (receipt.fields() != 0
                && receipt.fields()
                    == ThreeWayDiff.fingerprintOfOurFields(options, desired, live.copy()));
    return valid ? receipt.renewed(version, desired) : null;
  }

  private @Nullable Receipt receipt() {
    Receipt receipt = live.memory().receiptFor(desired);
    return receipt != null && receipt.isFor(desired, evidence.now()) ? receipt : null;
  }

  /** Whether the author has changed the desired state since the last receipt. */
  private boolean isEdited() {
    Receipt last = live.memory().receiptFor(desired);
    return last != null && !last.isAbout(desired);
  }

  /**
   * Compares desired with live.
   *
   * @param ofInputs the result of the restart check; {@link RestartCheck#NONE} without a hash
   * @param rolling whether the pods are known to roll, so that stale defaults can be removed too
   */
  private Decision compare(RestartCheck ofInputs, boolean rolling) {
    if (evidence.mayAsk() && !live.showsOwners()) {
      return new Decision.NeedsRead();
    }
    ThreeWayDiff diff = ThreeWayDiff.of(options, desired, live.copy(), rolling);
    if (evidence.mayAskForSchemaOf(desired.target())
        && (diff.maySchemaExplain(desired)
            || !diff.equalOnlyByShape().isEmpty()
            || ofInputs.due()
            || (!diff.differences().isEmpty()
                && (desired.inputs() != null || desired.mayHoldBlankKey())))) {
      return new Decision.NeedsSchema();
    }
    StoredReceipt.Verdict verdict =
        new StoredReceipt(options, desired, live.copy(), diff).verdict();
    // A stored receipt expires, because the webhook may give other values by now. A dry run then
    // shows whether it still holds.
    Long admitted = verdict.explained().isEmpty() ? null : lastAdmission();
    if (admitted != null && evidence.now() - admitted >= Receipt.LIFETIME) {
      Boolean renewed = evidence.renewed();
      if (renewed == null && evidence.mayAsk()) {
        return live.isFresh()
            ? new Decision.NeedsRenewal(
                new Patch(Patch.Type.APPLY, "", diff.pair().desired(), true), verdict.explained())
            : new Decision.NeedsRead();
      }
      admitted = null;
      verdict =
          Boolean.FALSE.equals(renewed)
              ? new StoredReceipt.Verdict(diff.differences(), null, List.of())
              : verdict;
    }
    List<Difference> compared = verdict.differences();
    // If only the cached schema says that the author's edit has no effect, it is still sent,
    // because the CRD may have been upgraded.
    if ((compared.isEmpty() || desired.waits()) && !diff.assumedEqual().isEmpty() && isEdited()) {
      compared = Stream.concat(compared.stream(), diff.equalOnlyByShape().stream()).toList();
    }
    if (live.trust() == Live.Trust.STALE && compared.isEmpty()) {
      compared = List.of(Difference.at(Path.of("metadata", "resourceVersion"), Change.Kind.UNSURE));
    }
    if (desired.inputs() == null && compared.isEmpty()) {
      // A call of drift leaves no receipt and gives no warnings.
      return evidence.mayAsk()
          ? quiet(comparedReceipt(diff, null, admitted), RestartCheck.NONE, warnings(diff))
          : Decision.Quiet.of(live);
    }
    RestartCheck check =
        (desired.inputs() == null && !desired.isStatus())
            ? RestartCheck.withoutInputs(workload())
            : ofInputs;
    Rollout rollout =
        new Rollout(
            diff.pair(),
            compared,
            PodTemplates.find(diff.pair().live()),
            check,
            desired.inputs() != null,
            desired.waits(),
            diff.inTheWay(options, desired, live.copy()),
            verdict.keptPods());
    if (!diff.toRemove().deferred().isEmpty() && rollout.isCertain(evidence.dryRun())) {
      return compare(ofInputs, true);
    }
    if (rollout.differences().isEmpty() && rollout.templateChanges().isEmpty()) {
      return quiet(
          comparedReceipt(diff, rollout.holdsAny() ? List.of() : null, admitted),
          check,
          warnings(diff));
    }
    Decision questionOrRefusal = evidence.mayAsk() ? questionOrRefusal(diff, rollout) : null;
    return questionOrRefusal != null ? questionOrRefusal : planWrite(diff, rollout, admitted);
  }

  /** When the admission webhooks last saw this desired state, in epoch milliseconds. */
  private long lastAdmission() {
    Receipt last = live.memory().receiptFor(desired);
    return last == null ? 1000 * WriteTime.secondOf(workload().appliedAt()) : last.time();
  }

  /** A question that must be answered before the write, or a refusal of it; null if neither. */
  private @Nullable Decision questionOrRefusal(ThreeWayDiff diff, Rollout rollout) {
    if (!isCopyCompleteEnough(diff)) {
      return new Decision.NeedsRead();
    }
    Decision.Refusal refusal = Owner.objection(options, desired, live.copy());
    if (refusal == null) {
      refusal = diff.toRemove().refusal(options, live.copy(), options.masksFor(desired));
    }
    if (refusal != null) {
      // A refusal is not retried, so it must not be based on a copy that may be outdated.
      return live.isFresh() ? refusal : new Decision.NeedsRead();
    }
    if (live.copy().managedFields().isEmpty()
        && options.predecessors().takesUntracked()
        && !evidence.ownersPatched()) {
      return new Decision.NeedsOwners(
          new Patch(Patch.Type.APPLY, desired.subresource(), Map.of(), true), false);
    }
    Map<String, Object> question =
        evidence.dryRun() == null ? rollout.question(!diff.toRemove().deferred().isEmpty()) : null;
    return question == null
        ? null
        : new Decision.NeedsDryRun(
            new Patch(Patch.Type.APPLY, desired.subresource(), question, true), diff.differences());
  }

  private boolean isCopyCompleteEnough(ThreeWayDiff diff) {
    // A cache may keep only some entries of managedFields, and a takeover replaces them all.
    if (diff.ownership() != null || !diff.readable()) {
      return live.isFresh();
    }
    return desired.isStatus()
        ? live.showsStatus()
        : live.showsAll(ThreeWayDiff.coversStatus(desired, live.copy()));
  }

  private Decision planWrite(ThreeWayDiff diff, Rollout rollout, @Nullable Long admitted) {
    Masks masks = options.masksFor(desired);
    List<Path> changed = rollout.templateChanges().stream().map(Difference::path).toList();
    Map<String, Object> dryRun = evidence.dryRun();
    boolean confirmed = !changed.isEmpty() && (dryRun == null || rollout.templateDiffersIn(dryRun));
    // The dry run is sent before the takeover, so it does not show the fields that the takeover
    // lets us remove.
    boolean expected =
        confirmed
            || (diff.ownership() != null
                && rollout.templateChanges().stream().anyMatch(change -> change.desired() == null));
    List<String> byTemplate =
        expected ? List.of(Review.templateChanged(changed, masks)) : List.of();
    List<String> held = rollout.holdsAny() ? byTemplate : null;

    List<Difference> differences = rollout.differences();
    if (differences.isEmpty()) {
      return quiet(confirmedReceipt(held), rollout.check(), warnings(diff));
    }
    RestartDecision restart = decision(rollout.check(), byTemplate);
    if (evidence.mayAsk()
        && evidence.waitReason() == null
        && restart.shouldRestart()
        && desired.replacementOf(workload()) != PodReplacement.NOT_NEEDED) {
      return new Decision.NeedsPermit(
          restart.reasons(), expected ? null : rollout.check().backoff());
    }
    Map<String, Object> unmarked = rollout.body(confirmed);
    if (evidence.mayAsk()
        && ChildMarks.dependOnStatus(options, desired, live.copy(), unmarked)
        && !live.showsStatus()) {
      return new Decision.NeedsRead();
    }
    Map<String, Object> body = ChildMarks.add(options, desired, live.copy(), unmarked);
    Memory memory = live.memory();
    if (desired.inputs() != null) {
      memory =
          memory.with(
              memory.pods().sending(workload().hash(), body, rollout.check().lastConfigWrite()));
    }
    return new Plan(
        ApplyPatches.of(desired, live, diff, rollout, body),
        reasons(differences, diff, masks),
        restart,
        new Plan.TakenOver(diff.adoptedFrom(), lostByTakeover(diff, masks)),
        Stream.concat(warnings(diff).stream(), Warnings.aboutUntracked(diff, live, masks).stream())
            .toList(),
        memory.inDoubt(),
        new Plan.Apply(
            desired,
            receipt() != null,
            !desired.waits() && (expected || rollout.inputsRoll()),
            !rollout.strays().isEmpty(),
            held,
            admitted));
  }

  private List<Plan.Reason> reasons(List<Difference> differences, ThreeWayDiff diff, Masks masks) {
    OwnerIndex owners = OwnerIndex.ofReadable(live.copy().managedFields());
    boolean satisfiedBefore = receipt() != null;
    List<Plan.Reason> reasons = new ArrayList<>();
    for (Difference difference : differences) {
      Path path = difference.path();
      String writer =
          path.equals(ThreeWayDiff.MANAGED_FIELDS) && !diff.adoptedFrom().isEmpty()
              ? String.join(", ", diff.adoptedFrom())
              : owners.lastWriter(path);
      // A repair undoes another writer's edit, as opposed to carrying out an edit of desired.
      boolean isRepair =
          options.manager().equals(writer)
              ? satisfiedBefore && !Rollout.isRestartAnnotation(path)
              : satisfiedBefore || writer != null;
      reasons.add(new Plan.Reason(difference, masks.show(difference, writer), isRepair));
    }
    return reasons;
  }

  /** The fields that the apply removes only because they were taken over with adoptFrom. */
  private List<FieldPath> lostByTakeover(ThreeWayDiff diff, Masks masks) {
    if (diff.adoptedFrom().isEmpty()) {
      return List.of();
    }
    OwnerIndex owners = OwnerIndex.ofReadable(live.copy().managedFields());
    return diff.differences().stream()
        .filter(difference -> difference.kind() == Change.Kind.REMOVED)
        .flatMap(ApplyPlanner::partsOf)
        .filter(
            path ->
                owners.owners(path).stream()
                    .anyMatch(entry -> options.predecessors().whole().contains(entry.manager())))
        .map(masks::show)
        .distinct()
        .toList();
  }

  /**
   * For a map that is removed as a whole, such as a ConfigMap's data, the paths of its keys. For
   * any other value, its own path.
   */
  private static Stream<Path> partsOf(Difference removal) {
    Path path = removal.path();
    Set<String> keys = path.name().isEmpty() ? Set.of() : Trees.map(removal.live()).keySet();
    return keys.isEmpty() ? Stream.of(path) : keys.stream().sorted().map(path::field);
  }

  private Decision quiet(Receipt receipt, RestartCheck check, List<Warning> warnings) {
    RestartDecision pending = decision(check, requireNonNullElse(receipt.held(), List.of()));
    Memory memory = live.memory().with(desired, receipt);
    RestartInputs inputs = desired.inputs();
    if (inputs != null || pending.isPending()) {
      LastSeenWorkload seen =
          memory
              .pods()
              .next(
                  workload(),
                  Math.max(check.lastConfigWrite(), memory.pods().lastConfigWrite()),
                  evidence.now(),
                  pending);
      // While a roll waits, the check does not ask for a status that the copy lacks.
      memory =
          memory.with(
              inputs != null && !desired.waits() && pending.reasons().isEmpty()
                  ? seen.upToDateWith(inputs)
                  : seen);
    }
    return new Decision.Quiet(pending, memory, warnings);
  }

  /**
   * A receipt from a comparison alone, which is valid only for this version. If the comparison
   * relied on a schema, it keeps the meaning too, so that {@link #isEdited} can tell a real edit
   * from a changed stamp.
   */
  private Receipt comparedReceipt(
      ThreeWayDiff diff, @Nullable List<String> held, @Nullable Long admitted) {
    return newReceipt(
        diff.assumedEqual().isEmpty() ? null : desired.meaning(),
        0,
        held,
        requireNonNullElse(admitted, evidence.now()));
  }

  /** A receipt that also holds for later versions, as long as our fields do not change. */
  private Receipt confirmedReceipt(@Nullable List<String> held) {
    return newReceipt(
        desired.meaning(),
        ThreeWayDiff.fingerprintOfOurFields(options, desired, live.copy()),
        held,
        evidence.now());
  }

  private Receipt newReceipt(
      @Nullable Fingerprint meaning, long fields, @Nullable List<String> held, long time) {
    return new Receipt(
        live.memory().version().number(), desired.fingerprint(), meaning, fields, time, held);
  }

  private RestartDecision decision(RestartCheck check, List<String> byTemplate) {
    if (check.reasons().isEmpty() && byTemplate.isEmpty()) {
      return RestartDecision.NONE;
    }
    return new RestartDecision(
        Stream.concat(check.reasons().stream(), byTemplate.stream()).toList(),
        desired.waits()
            ? desired.waitReason()
            : desired.replacementOf(workload()).obstacle(!byTemplate.isEmpty()));
  }

  private List<Warning> warnings(ThreeWayDiff diff) {
    List<Warning> warnings = new ArrayList<>(Warnings.about(desired, live.copy().metadata()));
    warnings.addAll(Warnings.about(diff, options.masksFor(desired)));
    return warnings;
  }

  private Workload workload() {
    return Workload.of(live.copy(), options.manager());
  }
}

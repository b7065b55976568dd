package dev.hygiene.core.internal.plan;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.compare.Diff;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.merge.SharedConditions;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.restart.LastSeenWorkload;
import dev.hygiene.core.internal.restart.PodTemplates;
import dev.hygiene.core.internal.restart.Rollout;
import dev.hygiene.core.internal.restart.Workload;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.restart.RestartDecision;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a write actually did, read from the server's reply. That can differ from the plan, because
 * the server adds defaults and webhooks rewrite values.
 *
 * <p>For example, we apply the image {@code app:1} and a webhook stores {@code app@sha256:ab}.
 * Comparing desired with the reply finds that difference, which is reported in {@code rewritten}.
 * The new {@link Receipt} in {@code memory} keeps the next call from sending the tag again, and the
 * annotation in {@code receipt} does so after the operator restarts.
 *
 * @param rewritten the values that the server stored differently from how they were sent
 * @param incomplete whether the apply must be sent once more, because it removed too much
 * @param needsSchema whether the schema should be fetched, because it may explain a difference
 *     between desired and the reply
 * @param receipt the change to make to the {@link StoredReceipt} annotation; null if none
 * @param memory what to remember from now on, including the new receipt
 */
public record Review(
    Outcome outcome,
    RestartDecision restart,
    List<Change> rewritten,
    boolean incomplete,
    boolean needsSchema,
    @Nullable Difference receipt,
    Memory memory) {

  /**
   * Reviews a plan that has been carried out.
   *
   * @param before null if the plan created the object
   */
  public static Review of(
      Options options,
      Intent intent,
      Plan plan,
      @Nullable Copy before,
      Copy reply,
      Evidence evidence) {
    Masks masks = options.masksFor(intent);
    Workload stored = Workload.of(reply, options.manager());
    RestartDecision roll =
        (before == null || intent instanceof DesiredStatus)
            ? null
            : roll(plan, before, stored, masks);
    RestartDecision restart = roll == null ? plan.pending() : roll;
    Memory memory = Live.fresh(reply, plan.memory()).memory();
    Outcome outcome = outcome(before, reply);
    Plan.Apply apply = plan.apply();
    if (apply == null) {
      return new Review(outcome, restart, List.of(), false, false, null, memory);
    }
    Desired desired = apply.desired().withSchema(evidence.schema());
    if (desired.isStatus()) {
      memory = memory.with(memory.lastStatus().stored(SharedConditions.in(reply.content(true))));
    }
    Receipt receipt =
        new Receipt(
            memory.version().number(),
            desired.fingerprint(),
            desired.meaning(),
            ThreeWayDiff.fingerprintOfOurFields(options, desired, reply),
            requireNonNullElse(apply.admitted(), evidence.now()),
            apply.held());
    ThreeWayDiff diff = ThreeWayDiff.of(options, desired, reply);
    List<Difference> left =
        diff.differences().stream()
            .filter(
                difference ->
                    apply.held() == null
                        || !Rollout.isInTemplate(stored.template(), difference.path()))
            .toList();
    // Extra fields in the reply are defaults, so they are not reported as rewritten.
    List<Change> rewritten =
        left.stream()
            .filter(
                difference ->
                    difference.kind().altersValue() && difference.kind() != Change.Kind.UNSURE)
            .map(difference -> masks.show(difference, Change.SERVER))
            .toList();
    LastSeenWorkload pods =
        lastSeenAfter(desired, plan, memory.pods(), before == null, stored, roll != null, evidence);
    return new Review(
        outcome,
        restart,
        rewritten,
        lostParentOfDroppedField(plan, left),
        !desired.target().builtIn() && diff.maySchemaExplain(desired),
        new StoredReceipt(options, desired, reply, diff).update(apply.held() != null),
        memory.with(desired, receipt).with(pods));
  }

  /**
   * Corrects the review for a dry run. Its reply keeps the old resourceVersion, so the content
   * decides the outcome. If the plan has several patches only the last was tried, so differences in
   * the reply are not reported as rewritten.
   */
  public Review asDryRun(Plan plan, @Nullable Copy before, Copy reply) {
    boolean several = plan.patches().size() > 1;
    boolean changes =
        before != null
            && (several
                || !before.content(true).equals(reply.content(true))
                || !before.managedFields().equals(reply.managedFields()));
    return new Review(
        changes ? Outcome.UPDATED : outcome,
        restart,
        several ? List.of() : rewritten,
        false,
        false,
        null,
        memory);
  }

  static String templateChanged(List<Path> paths, Masks masks) {
    // A set member's path contains its value, and a restart reason must never show a value.
    return "pod template changed at "
        + Text.list(
            paths.stream().map(Path::withoutMember).map(masks::show).distinct().toList(), ", ");
  }

  private static Outcome outcome(@Nullable Copy before, Copy reply) {
    if (before == null) {
      return Outcome.CREATED;
    }
    // Removing the last finalizer deletes the object, and the reply keeps the old resourceVersion.
    // So the metadata is compared too.
    return before.resourceVersion().equals(reply.resourceVersion())
            && before.metadata().equals(reply.metadata())
        ? Outcome.UNCHANGED
        : Outcome.UPDATED;
  }

  /** Why the write rolled the pods, whether or not it was meant to; null if it did not. */
  private static @Nullable RestartDecision roll(
      Plan plan, Copy before, Workload after, Masks masks) {
    Path template = after.template();
    Map<String, Object> old = before.content(false);
    if (template == null || Objects.equals(template.valueIn(old), template.valueIn(after.tree()))) {
      return null;
    }
    if (plan.changesTemplate()) {
      return plan.restart();
    }
    List<Path> paths =
        Diff.between(old, after.tree(), after.copy().managedFields()).stream()
            .map(Difference::path)
            .filter(template::covers)
            .toList();
    return new RestartDecision(
        List.of(templateChanged(paths, masks) + " by the server or a webhook"), "");
  }

  /** What to remember of the workload after the write. */
  private static LastSeenWorkload lastSeenAfter(
      Desired desired,
      Plan plan,
      LastSeenWorkload last,
      boolean created,
      Workload stored,
      boolean rolled,
      Evidence evidence) {
    long latest = evidence.inputs().latest();
    if (desired.inputs() == null) {
      // These pods start after all our writes to ConfigMaps and Secrets so far. Remembering that
      // prevents a needless roll if the workload gets a restart hash later.
      boolean hasNewPods =
          (created || rolled)
              && PodTemplates.hasPods(stored.tree())
              && latest > 0
              && stored.isAdoption();
      return hasNewPods || plan.restart().isPending()
          ? last.next(
              stored, hasNewPods ? latest : last.lastConfigWrite(), evidence.now(), plan.pending())
          : last;
    }
    LastSeenWorkload expected = last.expected();
    return last.next(
        stored,
        created || expected == null ? latest : expected.lastConfigWrite(),
        evidence.now(),
        plan.pending());
  }

  /**
   * When an apply drops a field, the server may remove its parent too, although desired still has
   * it. Only a second apply puts the parent back.
   */
  private static boolean lostParentOfDroppedField(Plan plan, List<Difference> left) {
    Set<Path> parents = new HashSet<>();
    for (Difference difference : plan.differences()) {
      Path parent = difference.path().parent();
      while (difference.desired() == null && parents.add(parent)) {
        parent = parent.parent();
      }
    }
    return left.stream()
        .anyMatch(
            missing -> missing.kind() == Change.Kind.ADDED && parents.contains(missing.path()));
  }
}

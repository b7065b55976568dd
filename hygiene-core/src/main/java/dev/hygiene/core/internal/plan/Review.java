package dev.hygiene.core.internal.plan;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.compare.Diff;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.Copy;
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
 * What came of a plan, read from the server's reply and not from the plan.
 *
 * @param rewritten values that the server stored differently
 * @param incomplete whether the apply must be sent once more
 * @param doubtsSchema whether the reply holds what a schema, or a newer one, may explain
 * @param receipt how the {@link StoredReceipt} must change, if it must
 * @param memory what to remember from now on, with the receipt
 */
public record Review(
    Outcome outcome,
    RestartDecision restart,
    List<Change> rewritten,
    boolean incomplete,
    boolean doubtsSchema,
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
    Desired desired = apply.desired().under(evidence.schema());
    Receipt receipt =
        new Receipt(
            memory.version().number(),
            desired.fingerprint(),
            desired.meaning(),
            ThreeWayDiff.fieldsOf(options, desired, reply),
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
    // Extra fields in the reply are defaults, and no news.
    List<Change> rewritten =
        left.stream()
            .filter(
                difference ->
                    difference.kind().altersValue() && difference.kind() != Change.Kind.UNSURE)
            .map(difference -> masks.show(difference, Change.SERVER))
            .toList();
    LastSeenWorkload pods =
        observe(desired, plan, memory.pods(), before == null, stored, roll != null, evidence);
    return new Review(
        outcome,
        restart,
        rewritten,
        droppedTooMuch(plan, left),
        !desired.target().builtIn() && diff.maySchemaExplain(desired),
        new StoredReceipt(options, desired, reply, diff).update(apply.held() != null),
        memory.with(desired, receipt).with(pods));
  }

  /**
   * This review for a dry run, whose reply keeps its version whatever would change. Of several
   * patches it tries only the last, so what that stores differently means nothing.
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
    // Reasons never hold values.
    return "pod template changed at "
        + Text.list(
            paths.stream().map(Path::withoutMember).map(masks::show).distinct().toList(), ", ");
  }

  private static Outcome outcome(@Nullable Copy before, Copy reply) {
    if (before == null) {
      return Outcome.CREATED;
    }
    // The reply to an edit that lets a deletion finish still has the last version.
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

  /** The workload after the write. */
  private static LastSeenWorkload observe(
      Desired desired,
      Plan plan,
      LastSeenWorkload last,
      boolean created,
      Workload stored,
      boolean rolled,
      Evidence evidence) {
    long latest = evidence.inputs().latest();
    if (desired.inputs() == null) {
      // Should the workload be adopted later, its pods are younger than every rewrite so far.
      boolean renewed =
          (created || rolled)
              && PodTemplates.hasPods(stored.tree())
              && latest > 0
              && stored.isAdoption();
      return renewed || plan.restart().isPending()
          ? last.next(stored, renewed ? latest : last.rewrite(), evidence.now(), plan.pending())
          : last;
    }
    LastSeenWorkload expected = last.expected();
    return last.next(
        stored,
        created || expected == null ? latest : expected.rewrite(),
        evidence.now(),
        plan.pending());
  }

  /** Dropping a field can take the struct around it along, which only a second apply puts back. */
  private static boolean droppedTooMuch(Plan plan, List<Difference> left) {
    Set<Path> holders = new HashSet<>();
    for (Difference difference : plan.differences()) {
      Path holder = difference.path().parent();
      while (difference.desired() == null && holders.add(holder)) {
        holder = holder.parent();
      }
    }
    return left.stream()
        .anyMatch(
            missing -> missing.kind() == Change.Kind.ADDED && holders.contains(missing.path()));
  }
}

package dev.hygiene.core.internal.rollout;

import dev.hygiene.core.internal.format.RestartInputs;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Whether a workload's pods have read its inputs as they are now. The baseline says what they read
 * at the last roll. But a pod that starts later reads what is stored then, so the baseline is
 * marked as mixed once pods may have started while the inputs were different.
 *
 * @param reasons why pods should restart; empty if they need not
 * @param baseline the annotation to store for as long as they have not; null for none
 * @param takenBack whether the inputs were different for a while, and only the workload's stillness
 *     says that no pod read them
 * @param started see {@link Observation#started}
 * @param rewrite the number of the last {@link Rewrite} that this check took into account
 */
public record RestartCheck(
    List<String> reasons,
    @Nullable String baseline,
    boolean takenBack,
    long started,
    long rewrite) {
  /** For an object that has no pods to restart. */
  public static final RestartCheck NONE = new RestartCheck(List.of(), null, false, 0, 0);

  /** For an apply without a hash, which keeps the baseline unless that would hide a rollback. */
  public static RestartCheck withoutInputs(Workload workload) {
    String stored = workload.baseline();
    boolean keep = stored != null && !workload.wasRolledBack();
    return new RestartCheck(List.of(), keep ? stored : null, false, 0, 0);
  }

  /**
   * Compares the inputs with what the pods may have read.
   *
   * @param last how the previous call saw the workload
   * @param isOurs whether a field manager is this operator or one that it takes over from
   */
  public static RestartCheck of(
      RestartInputs inputs,
      Workload workload,
      Observation last,
      InputHistory history,
      Predicate<String> isOurs) {
    Observation seen = last.matching(workload);
    Predicate<Rewrite> unseen = unseenRewrites(workload, seen, last);
    RestartInputs.Assessment assessment =
        inputs.assess(
            workload.baseline(),
            workload.hash(),
            inputs.annotation().equals(workload.baseline())
                ? Map.of()
                : PodTemplates.leftovers(workload.tree()),
            workload.isAdoption() ? history.before(unseen, inputs, isOurs) : Map.of());
    long known = Math.max(last.rewrite(), history.lastNumber());
    if (workload.template() == null) {
      return new RestartCheck(assessment.reasons(), assessment.unrolled(), false, 0, known);
    }

    Set<String> sources = inputs.sourcesIn(workload.baseline());
    boolean different =
        !assessment.reasons().isEmpty()
            || (seen != null && seen.pending())
            || history.differedBefore(unseen, inputs, sources);
    boolean startedSince =
        seen == null ? workload.othersMayHaveStartedPods() : seen.podsMayHaveStartedIn(workload);
    long started =
        (startedSince || (seen != null && seen.isPrediction()))
            ? workload.copy().version()
            : last.started();
    // A cache can hide someone's edit of an input until after pods have started.
    Predicate<Rewrite> late =
        unseen.and(
            rewrite ->
                seen != null
                    && rewrite.replacedDataOlderThan(
                        seen.isPrediction() ? started : seen.started()));
    boolean mixed =
        workload.wasRolledBack()
            || (different && startedSince)
            || (assessment.reasons().isEmpty() && history.differedBefore(late, inputs, sources));
    RestartInputs.Assessment result = mixed ? inputs.mixed(assessment) : assessment;
    return new RestartCheck(
        result.reasons(),
        result.unrolled(),
        different && result.reasons().isEmpty(),
        started,
        known);
  }

  /** This check, where our own write is about to start pods. */
  RestartCheck startingPods(RestartInputs inputs) {
    return reasons.isEmpty()
        ? this
        : new RestartCheck(reasons, inputs.mixed(assessment()).unrolled(), false, started, rewrite);
  }

  RestartInputs.Assessment assessment() {
    return new RestartInputs.Assessment(reasons, baseline);
  }

  /** The rewrites that running pods may predate, and that the baseline does not account for. */
  private static Predicate<Rewrite> unseenRewrites(
      Workload workload, @Nullable Observation seen, Observation last) {
    Observation known =
        seen == null && workload.isAdoption() && last.annotations() != 0 ? last : seen;
    if (known != null) {
      return rewrite -> rewrite.number() > known.rewrite();
    }
    String since =
        workload.isAdoption() ? workload.copy().creationTimestamp() : workload.appliedAt();
    return rewrite -> rewrite.mayFollow(since);
  }
}

package dev.hygiene.fabric8.internal.write;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.plan.Decision;
import dev.hygiene.core.internal.plan.Memory;
import dev.hygiene.core.internal.plan.Plan;
import dev.hygiene.core.internal.plan.Review;
import dev.hygiene.core.internal.plan.Warning;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.internal.listen.Listeners;
import dev.hygiene.fabric8.internal.model.Names;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;

/**
 * Turns the end of a call into its result, and tells the listeners.
 *
 * @param repeats whether a pending restart is told at every pass, and not only when it is news
 */
record Reporter(Listeners listeners, boolean repeats) {
  <T extends HasMetadata> Result<T> quiet(T live, Decision.Quiet quiet, Memory before) {
    for (Warning warning : quiet.warnings()) {
      warn(live, warning);
    }
    if (!quiet.pending().reasons().isEmpty()) {
      tellRestart(live, quiet.pending(), !before.pods().hasReported(quiet.pending()));
    }
    return unchanged(live, quiet.pending());
  }

  <T extends HasMetadata> Result<T> unchanged(T live, RestartDecision pending) {
    listeners.tell(live, (listener, object) -> listener.skipped(object, Outcome.UNCHANGED));
    return Result.of(live, Outcome.UNCHANGED, List.of(), pending);
  }

  <T extends HasMetadata> Result<T> notSent(T object, Plan plan, Confirmation.Objection objection) {
    Outcome outcome = objection.outcome();
    if (outcome != Outcome.GONE) {
      listeners.tell(listener -> listener.skipped(object, outcome));
    }
    return Result.of(object, outcome, plan.changes(), plan.pending())
        .with(outcome, objection.reason());
  }

  <T extends HasMetadata> Result<T> written(T reply, Plan plan, Review review, Memory before) {
    List<Change> changes = plan.changes();
    plan.warnings().forEach(warning -> warn(reply, warning));
    warnOfRemovals(reply, plan.takenOver());
    RestartDecision restart = review.restart();
    tellRestart(
        reply, restart, !restart.equals(plan.pending()) || !before.pods().hasReported(restart));
    listeners.tell(listener -> listener.written(reply, review.outcome(), changes));
    if (!review.rewritten().isEmpty()) {
      listeners.tell(listener -> listener.rewritten(reply, review.rewritten()));
    }
    return new Result<>(
        reply,
        review.outcome(),
        changes,
        restart,
        review.rewritten(),
        plan.takenOver().from(),
        List.of(),
        List.of(),
        "");
  }

  <T extends HasMetadata> Result<T> deleted(T live, String reason) {
    listeners.tell(listener -> listener.deleted(live, reason));
    return Result.plain(live, Outcome.UPDATED, reason);
  }

  /** Adds to a successor's result what the refused edit was to change. */
  <T extends HasMetadata> Result<T> recreated(
      Result<T> result, Plan edit, List<FieldPath> immutable) {
    RestartDecision restart =
        result.outcome() == Outcome.HELD_BACK ? edit.pending() : edit.restart();
    tellRestart(result.resource(), restart, true);
    return new Result<>(
        result.resource(),
        result.outcome(),
        edit.changes(),
        restart,
        result.rewritten(),
        List.of(),
        List.of(),
        immutable,
        result.reason());
  }

  private void warn(HasMetadata object, Warning warning) {
    listeners.warnOnce(
        object, warning.ofObject() ? Names.of(object).toString() : "", warning.text());
  }

  private void warnOfRemovals(HasMetadata object, Plan.TakenOver takenOver) {
    if (!takenOver.removed().isEmpty()) {
      String warning =
          "adoptFrom removes what %s wrote and desired lacks: %s. If another program writes under that name, use adoptDesiredFrom, which removes nothing."
              .formatted(String.join(", ", takenOver.from()), Text.list(takenOver.removed(), ", "));
      listeners.tell(listener -> listener.warning(object, warning));
    }
  }

  private void tellRestart(HasMetadata workload, RestartDecision restart, boolean isNews) {
    if (!restart.reasons().isEmpty() && (isNews || repeats)) {
      listeners.tell(listener -> listener.restart(workload, restart));
    }
  }
}

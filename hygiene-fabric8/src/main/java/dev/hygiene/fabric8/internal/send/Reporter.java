package dev.hygiene.fabric8.internal.send;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.plan.Decision;
import dev.hygiene.core.internal.plan.Memory;
import dev.hygiene.core.internal.plan.Plan;
import dev.hygiene.core.internal.plan.Removal;
import dev.hygiene.core.internal.plan.Review;
import dev.hygiene.core.internal.plan.Warning;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.internal.listen.Listeners;
import dev.hygiene.fabric8.internal.live.Call;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.server.PreviewLog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds the result of a call, and notifies the listeners.
 *
 * @param previewLog null unless the operator only observes
 */
record Reporter(Listeners listeners, @Nullable PreviewLog previewLog) {
  <T extends HasMetadata> ApplyResult<T> quiet(T live, Decision.Quiet quiet, Memory before) {
    for (Warning warning : quiet.warnings()) {
      warn(live, warning);
    }
    if (!quiet.pending().reasons().isEmpty() && !before.pods().hasReported(quiet.pending())) {
      tellRestart(live, quiet.pending());
    }
    listeners.tell(live, (listener, object) -> listener.skipped(object, Outcome.UNCHANGED));
    return ApplyResults.of(live, Outcome.UNCHANGED, "", List.of(), quiet.pending());
  }

  <T extends HasMetadata> ApplyResult<T> notSent(
      T object, Plan plan, Confirmation.Objection objection) {
    Outcome outcome = objection.outcome();
    if (outcome != Outcome.GONE) {
      listeners.tell(listener -> listener.skipped(object, outcome));
    }
    return ApplyResults.of(object, outcome, objection.reason(), plan.changes(), plan.pending());
  }

  <T extends HasMetadata> ApplyResult<T> written(T reply, Plan plan, Review review, Memory before) {
    List<Change> changes = plan.changes();
    plan.warnings().forEach(warning -> warn(reply, warning));
    warnOfRemovals(reply, plan.takenOver());
    RestartDecision restart = review.restart();
    if (!restart.equals(plan.pending()) || !before.pods().hasReported(restart)) {
      tellRestart(reply, restart);
    }
    listeners.tell(listener -> listener.written(reply, review.outcome(), changes));
    if (!review.rewritten().isEmpty()) {
      listeners.tell(listener -> listener.rewritten(reply, review.rewritten()));
    }
    return new ApplyResult<>(
        reply,
        review.outcome(),
        "",
        changes,
        restart,
        review.rewritten(),
        plan.takenOver().from(),
        List.of(),
        List.of());
  }

  <T extends HasMetadata> ApplyResult<T> deleted(T live, String reason) {
    listeners.tell(listener -> listener.deleted(live, reason));
    return ApplyResults.of(live, Outcome.UPDATED, reason);
  }

  /** The result of a replacement: that of the creation, with the changes of the refused update. */
  <T extends HasMetadata> ApplyResult<T> recreated(
      ApplyResult<T> created, Plan edit, List<FieldPath> immutable) {
    RestartDecision restart =
        created.outcome() == Outcome.HELD_BACK ? edit.pending() : edit.restart();
    tellRestart(created.resource(), restart);
    return new ApplyResult<>(
        created.resource(),
        created.outcome(),
        created.reason(),
        edit.changes(),
        restart,
        created.rewritten(),
        List.of(),
        immutable,
        List.of());
  }

  /** Only the code is shown, because the server's message may repeat any value of the object. */
  void receiptRefused(HasMetadata object, String annotation, int code) {
    listeners.warnOnce(
        object,
        Names.of(object).toString(),
        "%s could not be stored (code %d), so what admission rewrote is sent again when the operator restarts. Let the operator patch that annotation."
            .formatted(annotation, code));
  }

  /** Records a call's result in the preview, if there is one. */
  void ended(Call<?> call, ApplyResult<?> result) {
    boolean removal = call.intent() instanceof Removal;
    boolean updated = result.outcome() == Outcome.UPDATED;
    if (previewLog != null && (updated || !removal)) {
      boolean deletes = (removal && result.changes().isEmpty()) || !result.recreatedFor().isEmpty();
      previewLog.put(
          call.ref(),
          call.intent().part(),
          new PreviewLog.Line(
              result.outcome() == Outcome.CREATED,
              deletes,
              updated || deletes ? result.changes() : List.of(),
              result.restart(),
              null));
    }
  }

  /** Records a call's error in the preview, if there is one. */
  void failed(Call<?> call, KubernetesClientException error) {
    if (previewLog != null) {
      previewLog.put(
          call.ref(),
          call.intent().part(),
          new PreviewLog.Line(false, false, List.of(), RestartDecision.NONE, error.getMessage()));
    }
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

  private void tellRestart(HasMetadata workload, RestartDecision restart) {
    if (!restart.reasons().isEmpty()) {
      listeners.tell(listener -> listener.restart(workload, restart));
    }
  }
}

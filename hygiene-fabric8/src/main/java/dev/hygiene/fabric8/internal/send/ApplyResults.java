package dev.hygiene.fabric8.internal.send;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.ApplyResult;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;

/** Creates results for calls that were skipped, failed or took several writes. */
public final class ApplyResults {
  private ApplyResults() {}

  /** A result with no changes to show, only a reason. */
  public static <T extends HasMetadata> ApplyResult<T> of(
      T resource, Outcome outcome, String reason) {
    return of(resource, outcome, reason, List.of(), RestartDecision.NONE);
  }

  static <T extends HasMetadata> ApplyResult<T> of(
      T resource, Outcome outcome, String reason, List<Change> changes, RestartDecision restart) {
    return new ApplyResult<>(
        resource, outcome, reason, changes, restart, List.of(), List.of(), List.of(), List.of());
  }

  static <T extends HasMetadata> ApplyResult<T> with(
      ApplyResult<T> result, Outcome outcome, List<FieldPath> undeclared) {
    return new ApplyResult<>(
        result.resource(),
        outcome,
        result.reason(),
        result.changes(),
        result.restart(),
        result.rewritten(),
        result.adoptedFrom(),
        result.recreatedFor(),
        undeclared);
  }
}

package dev.hygiene.fabric8.internal.write;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.internal.model.Names;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Locale;

/** All that is known about one call, behind the public result. */
public record Result<T extends HasMetadata>(
    T resource,
    Outcome outcome,
    List<Change> changes,
    RestartDecision restart,
    List<Change> rewritten,
    List<String> adoptedFrom,
    List<FieldPath> undeclared,
    List<FieldPath> recreatedFor,
    String reason) {
  /** For an object that is gone, or whose owner is. */
  static <T extends HasMetadata> Result<T> gone(T resource) {
    return plain(resource, Outcome.GONE, "");
  }

  /** One that has no changes to show, only a reason. */
  public static <T extends HasMetadata> Result<T> plain(
      T resource, Outcome outcome, String reason) {
    return of(resource, outcome, List.of(), RestartDecision.NONE).with(outcome, reason);
  }

  static <T extends HasMetadata> Result<T> of(
      T resource, Outcome outcome, List<Change> changes, RestartDecision restart) {
    return new Result<>(
        resource, outcome, changes, restart, List.of(), List.of(), List.of(), List.of(), "");
  }

  Result<T> withUndeclared(List<FieldPath> paths) {
    return new Result<>(
        resource, outcome, changes, restart, rewritten, adoptedFrom, paths, recreatedFor, reason);
  }

  Result<T> with(Outcome other, String why) {
    return new Result<>(
        resource, other, changes, restart, rewritten, adoptedFrom, undeclared, recreatedFor, why);
  }

  @Override
  public String toString() {
    return Names.of(resource)
        + " "
        + outcome.name().toLowerCase(Locale.ROOT).replace('_', ' ')
        + (recreatedFor.isEmpty()
            ? ""
            : " (replaced for the immutable " + Text.list(recreatedFor, ", ") + ")")
        + (reason.isEmpty() ? "" : " (" + reason + ")")
        + (changes.isEmpty() ? "" : ": " + Text.list(changes, "; "))
        + (restart.reasons().isEmpty() ? "" : " (" + restart + ")");
  }
}

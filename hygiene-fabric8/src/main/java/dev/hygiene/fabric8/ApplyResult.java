package dev.hygiene.fabric8;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.internal.model.Names;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Locale;

/**
 * What an apply did, and why. It prints as one line, with masked values hidden. The library creates
 * it; later releases may add components.
 *
 * @param <T> the object's class
 * @param resource the server's reply or, if nothing was written, the newest copy that is known
 * @param outcome whether the object was created, updated or left alone
 * @param reason why the object was not written, if the outcome alone does not explain it; otherwise
 *     empty
 * @param changes the differences that required a write to an existing object
 * @param restart whether this apply rolled the workload's pods or a restart is pending, and why.
 *     For an outdated bare pod, it is pending until the pod is deleted
 * @param rewritten values that the server or an admission webhook stored differently. They are not
 *     sent again
 * @param adoptedFrom the managers whose fields this apply took over. Any fields that the takeover
 *     removed are among the changes
 * @param recreatedFor the immutable fields for which the object was {@linkplain
 *     HygieneBuilder#recreateIfImmutable deleted and created again}
 * @param undeclared the fields of a status that were left out, because the installed CRD lacks them
 */
public record ApplyResult<T extends HasMetadata>(
    T resource,
    Outcome outcome,
    String reason,
    List<Change> changes,
    RestartDecision restart,
    List<Change> rewritten,
    List<String> adoptedFrom,
    List<FieldPath> recreatedFor,
    List<FieldPath> undeclared) {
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

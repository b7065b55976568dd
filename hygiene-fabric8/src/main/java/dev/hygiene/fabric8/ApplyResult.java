package dev.hygiene.fabric8;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.internal.write.Result;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;

/**
 * What an apply did, and why. It prints as one line, with masked values hidden.
 *
 * @param <T> the object's class
 */
public final class ApplyResult<T extends HasMetadata> {
  private final Result<T> result;

  ApplyResult(Result<T> result) {
    this.result = result;
  }

  /** The server's reply or, if nothing was written, the newest copy that is known. */
  public T resource() {
    return result.resource();
  }

  /** Whether the object was created, updated or left alone. */
  public Outcome outcome() {
    return result.outcome();
  }

  /** Why the object was not written, where its outcome does not say it all; otherwise empty. */
  public String reason() {
    return result.reason();
  }

  /** The differences that called for a write to an existing object. */
  public List<Change> changes() {
    return result.changes();
  }

  /**
   * Whether this apply rolled the workload's pods or a restart is pending, and why. For a bare pod,
   * whether the operator should delete it.
   */
  public RestartDecision restart() {
    return result.restart();
  }

  /** Values that the server or an admission step stored differently. They are not sent again. */
  public List<Change> rewritten() {
    return result.rewritten();
  }

  /** The managers whose fields this apply took over. What that removed is among the changes. */
  public List<String> adoptedFrom() {
    return result.adoptedFrom();
  }

  /**
   * The immutable fields for which the object was {@linkplain HygieneBuilder#recreateIfImmutable
   * deleted}, to be created anew.
   */
  public List<FieldPath> recreatedFor() {
    return result.recreatedFor();
  }

  /** The fields of a status that were left out, because the installed CRD lacks them. */
  public List<FieldPath> undeclared() {
    return result.undeclared();
  }

  @Override
  public String toString() {
    return result.toString();
  }
}

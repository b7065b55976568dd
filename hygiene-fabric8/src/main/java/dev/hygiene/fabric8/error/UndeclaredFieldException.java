package dev.hygiene.fabric8.error;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.tree.Text;
import java.util.List;

/**
 * The server's schema lacks these fields; most often the installed CRD is older than the operator.
 *
 * <p>While desired stays the same, {@code apply} throws this again without a request. {@code
 * applyStatus} does not throw it: it stores the declared fields, and lists the others in {@link
 * dev.hygiene.fabric8.ApplyResult#undeclared}. Both send the fields again after 30 seconds,
 * doubling up to ten minutes, so the operator recovers without a restart once the CRD is updated.
 */
public final class UndeclaredFieldException extends WriteRefusedException {
  private static final long serialVersionUID = 1L;

  /** For the named object, which is either of a built-in kind or a custom resource. */
  public UndeclaredFieldException(String object, List<FieldPath> paths, boolean builtIn) {
    super(
        (builtIn
                ? "%s: %s is unknown to this version of Kubernetes, so the server cannot store it. Correct the field's name, or leave it out."
                : "%s: %s is not in the installed CRD, so the server cannot store it. Apply the CRDs of this operator version.")
            .formatted(object, Text.list(paths, ", ")),
        500,
        paths);
  }
}

package dev.hygiene.fabric8.error;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.tree.Text;
import java.util.List;

/**
 * The server's schema lacks these fields; most often the installed CRD is older than the operator.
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

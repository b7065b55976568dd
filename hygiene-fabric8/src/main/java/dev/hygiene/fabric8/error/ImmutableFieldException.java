package dev.hygiene.fabric8.error;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.tree.Text;
import java.util.List;

/**
 * The server does not allow these fields to be changed once the object exists, either at all or in
 * this way.
 */
public final class ImmutableFieldException extends WriteRefusedException {
  private static final long serialVersionUID = 1L;

  /** For the named object. */
  public ImmutableFieldException(String object, List<FieldPath> paths) {
    this(object, paths, "");
  }

  /** For the named object, with a sentence that gives the server's reason, or empty text. */
  public ImmutableFieldException(String object, List<FieldPath> paths, String reason) {
    super(
        "%s: %s cannot be changed once the object exists. %sRestore the value, or delete the object so that it is created anew."
            .formatted(object, Text.list(paths, ", "), reason.isEmpty() ? "" : reason + " "),
        422,
        paths);
  }
}

package dev.hygiene.fabric8.error;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.tree.Text;
import java.util.List;

/** The server allows no change to these fields once the object exists. */
public final class ImmutableFieldException extends WriteRefusedException {
  private static final long serialVersionUID = 1L;

  /** For the named object. */
  public ImmutableFieldException(String object, List<FieldPath> paths) {
    super(
        "%s: %s cannot be changed once the object exists. Restore the value, or delete the object so that it is created anew."
            .formatted(object, Text.list(paths, ", ")),
        422,
        paths);
  }
}

package dev.hygiene.fabric8.error;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.tree.Text;
import java.util.List;

/** Other managers own fields that an apply would change, and the operator chose not to force. */
public final class FieldConflictException extends WriteRefusedException {
  private static final long serialVersionUID = 1L;

  private final List<String> rivals;

  /** For the named object. */
  public FieldConflictException(String object, List<FieldPath> paths, List<String> rivals) {
    super(
        "%s: %s is owned by %s, with another value. Stop that writer, leave the field to it, or force conflicts."
            .formatted(object, Text.list(paths, ", "), Text.list(rivals, ", ")),
        409,
        paths);
    this.rivals = List.copyOf(rivals);
  }

  /** The managers that own the fields. */
  public List<String> rivals() {
    return rivals;
  }
}

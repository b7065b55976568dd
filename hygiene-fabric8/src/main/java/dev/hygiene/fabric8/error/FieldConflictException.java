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
    this(object, paths, rivals, List.of());
  }

  /**
   * For the named object. The last argument has those paths that are atomic lists, which only one
   * manager can own.
   */
  public FieldConflictException(
      String object, List<FieldPath> paths, List<String> rivals, List<FieldPath> lists) {
    super(
        "%s: %s is owned by %s, with another value. Stop that writer, leave the field to it with the option leaveToOthers, or force conflicts.%s"
            .formatted(
                object,
                Text.list(paths, ", "),
                Text.list(rivals, ", "),
                lists.isEmpty()
                    ? ""
                    : " If both add items to %s, use the option shareList."
                        .formatted(Text.list(lists, ", "))),
        409,
        paths);
    this.rivals = List.copyOf(rivals);
  }

  /** The managers that own the fields. */
  public List<String> rivals() {
    return rivals;
  }
}

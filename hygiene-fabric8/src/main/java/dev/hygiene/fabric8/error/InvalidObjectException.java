package dev.hygiene.fabric8.error;

import dev.hygiene.core.field.FieldPath;
import io.fabric8.kubernetes.api.model.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The object cannot be stored as it is: a value fails validation or has the wrong type, a list has
 * a key twice, the object is too large, or a value that is already stored no longer fits its type.
 *
 * <p>{@link #getCode()} and {@link #getStatus()} are the server's. If the object may hold a masked
 * value, the status keeps only its code and reason, and a message without values.
 */
public final class InvalidObjectException extends WriteRefusedException {
  private static final long serialVersionUID = 1L;

  /**
   * With a message that names the object, the fields and the fix.
   *
   * @param status null if the problem was found in an object that the server sent
   */
  public InvalidObjectException(
      String message, List<FieldPath> paths, int code, @Nullable Status status) {
    super(message, code, status, paths);
  }
}

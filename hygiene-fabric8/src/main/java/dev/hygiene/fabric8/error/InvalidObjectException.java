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
 *
 * <p>These causes are easy to overlook:
 *
 * <ul>
 *   <li>Two environment variables, ports or other list items have the same key. A create accepts
 *       some such lists, but an apply does not.
 *   <li>The edit clashes with what someone else has added, as when you drop a volume that was
 *       mounted by hand. Remove the addition, or have {@link
 *       dev.hygiene.fabric8.HygieneBuilder#exclusive(String...)} remove it.
 *   <li>A ConfigMap or Secret has more than 1 MiB of data, or the object is larger than etcd
 *       allows, which is 1.5 MiB by default. One above 3 MiB is refused with the code 413 without
 *       being sent.
 *   <li>The CRD has changed the type of a stored value. No apply can replace that value, so correct
 *       it with {@code kubectl edit} or {@code kubectl patch --type=merge}.
 * </ul>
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

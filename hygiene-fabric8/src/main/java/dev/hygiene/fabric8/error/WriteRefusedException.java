package dev.hygiene.fabric8.error;

import dev.hygiene.core.field.FieldPath;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A write was refused, and retrying it will not help. The message names the object, the field and
 * the fix, and never holds a masked value. The library has deleted nothing.
 *
 * <p>The write is sent once, even if the server answers with a 500 that fabric8 would retry. A
 * failure that may pass by itself is a plain {@link KubernetesClientException}. Examples are a
 * missing permission or namespace, an exceeded quota, a node port or IP address that is taken, and
 * a webhook that is down or that denies the write with another code than 422. A 429, any other 5xx
 * and a broken connection get the client's own retries, which honour {@code Retry-After} up to the
 * client's request timeout.
 */
public abstract sealed class WriteRefusedException extends KubernetesClientException
    permits FieldConflictException,
        ForeignObjectException,
        ImmutableFieldException,
        InvalidObjectException,
        UndeclaredFieldException {
  private static final long serialVersionUID = 1L;

  private final List<String> paths;

  WriteRefusedException(String message, int code, List<FieldPath> paths) {
    this(message, code, null, paths);
  }

  WriteRefusedException(String message, int code, @Nullable Status status, List<FieldPath> paths) {
    super(message + " Sending it again will not help.", code, status);
    this.paths = paths.stream().map(FieldPath::toString).toList();
  }

  /**
   * The fields at fault. If the server names none, as for a malformed time, these are the fields
   * that the write would change, or the root, {@code .}, for a new object.
   */
  public List<FieldPath> paths() {
    return paths.stream().map(FieldPath::parse).toList();
  }
}

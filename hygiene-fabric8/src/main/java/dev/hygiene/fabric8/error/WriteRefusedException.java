package dev.hygiene.fabric8.error;

import dev.hygiene.core.field.FieldPath;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A write was refused, and retrying it will not help. The message names the object, the field and
 * the fix, and never holds a masked value. The library has deleted nothing.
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

  /** The fields at fault; the root, {@code .}, if the server blames none in particular. */
  public List<FieldPath> paths() {
    return paths.stream().map(FieldPath::parse).toList();
  }
}

package dev.hygiene.fabric8.error;

import dev.hygiene.core.field.FieldPath;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;

/**
 * A write that sending again will not help. Its message names the object, the field and the cure,
 * and never holds a masked value. The library has deleted nothing.
 */
public abstract sealed class WriteRefusedException extends KubernetesClientException
    permits FieldConflictException,
        ForeignObjectException,
        ImmutableFieldException,
        UndeclaredFieldException {
  private static final long serialVersionUID = 1L;

  private final List<String> paths;

  WriteRefusedException(String message, int code, List<FieldPath> paths) {
    super(message, code, null);
    this.paths = paths.stream().map(FieldPath::toString).toList();
  }

  /** The fields at fault. */
  public List<FieldPath> paths() {
    return paths.stream().map(FieldPath::parse).toList();
  }
}

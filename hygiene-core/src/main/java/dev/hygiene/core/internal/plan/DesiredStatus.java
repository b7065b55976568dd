package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.fields.Copy;
import java.util.Map;

/**
 * A status to apply.
 *
 * @param body has the one field "status"
 * @param seen the copy from which the author made it
 */
public record DesiredStatus(
    Target target, Map<String, Object> body, Copy seen, FieldOptions fieldOptions)
    implements Intent {
  /** The name of the field, and of its subresource. */
  public static final String STATUS = "status";

  @Override
  public String part() {
    return STATUS;
  }

  @Override
  public String toString() {
    return "DesiredStatus";
  }
}

package dev.hygiene.core.field;

/**
 * A writer of an object, as managedFields identify it.
 *
 * @param name the field manager's name
 * @param operation {@code Apply} for server-side apply, {@code Update} for every other write
 * @param subresource such as {@code status} or {@code scale}; empty for the object itself
 */
public record FieldManager(String name, String operation, String subresource) {
  @Override
  public String toString() {
    return name + " (" + operation + (subresource.isEmpty() ? "" : ", " + subresource) + ")";
  }
}

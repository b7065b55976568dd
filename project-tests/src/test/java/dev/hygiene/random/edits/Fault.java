package dev.hygiene.random.edits;

import dev.hygiene.random.Json;
import org.jspecify.annotations.Nullable;

/**
 * One way in which an edit has gone wrong.
 *
 * @param what a description without values, by which the report groups faults
 * @param path the field at fault, or empty
 */
record Fault(String what, String path, String detail) {
  static Fault of(String what, String path, @Nullable Object expected, @Nullable Object actual) {
    return new Fault(
        what, path, "expected %s, found %s".formatted(Json.write(expected), Json.write(actual)));
  }
}

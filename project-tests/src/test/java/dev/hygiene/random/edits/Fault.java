package dev.hygiene.random.edits;

import dev.hygiene.random.Json;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a pair breaks the law.
 *
 * @param what is the same for all faults of one sort
 * @param path the field at fault, or empty
 */
record Fault(String what, String path, String detail) {
  static Fault of(String what, String path, @Nullable Object expected, @Nullable Object actual) {
    return new Fault(
        what, path, "expected %s, found %s".formatted(Json.write(expected), Json.write(actual)));
  }
}

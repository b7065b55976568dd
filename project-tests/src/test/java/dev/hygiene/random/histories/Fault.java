package dev.hygiene.random.histories;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Thrown when the library has missed a change, lost data, or made a needless write or roll. */
final class Fault extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Fault(String message) {
    super(message);
  }

  /** Throws unless the two values are equal. */
  static void unless(@Nullable Object expected, @Nullable Object found, String what) {
    if (!Objects.equals(expected, found)) {
      throw new Fault("%s: expected %s, found %s".formatted(what, expected, found));
    }
  }
}

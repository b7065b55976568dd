package dev.hygiene.core.internal.stored;

import java.time.Instant;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/**
 * When something was written. The server keeps times in whole seconds, so within one the
 * resourceVersions decide. Those of two kinds compare where one etcd holds both.
 *
 * @param second since the epoch
 * @param version 0 if it is not known
 */
public record WriteTime(long second, long version) {
  /** Before all else. */
  public static final WriteTime BEGINNING = new WriteTime(0, 0);

  /** The second of a time as the server writes it; 0 for anything else. */
  public static long secondOf(@Nullable Object time) {
    try {
      return time instanceof String text && !text.isEmpty()
          ? Instant.parse(text).getEpochSecond()
          : 0;
    } catch (DateTimeParseException malformed) {
      return 0;
    }
  }

  /** Whether this is sure to have come after the other. */
  public boolean isAfter(WriteTime other) {
    return second > other.second
        || (second == other.second && other.version > 0 && version > other.version);
  }

  /** A moment that is after neither of the two. */
  public WriteTime earliest(WriteTime other) {
    return second < other.second || (second == other.second && version < other.version)
        ? this
        : other;
  }
}

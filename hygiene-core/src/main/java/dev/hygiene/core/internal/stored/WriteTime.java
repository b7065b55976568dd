package dev.hygiene.core.internal.stored;

import java.time.Instant;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/**
 * When something was written. Timestamps have one-second precision, so within one second the
 * resourceVersions decide. Versions of different kinds can be compared as long as one etcd holds
 * both.
 *
 * @param second since the epoch
 * @param version the resourceVersion; 0 if it is not known
 */
public record WriteTime(long second, long version) {
  /** Earlier than any write. */
  public static final WriteTime BEGINNING = new WriteTime(0, 0);

  /** The epoch second of a Kubernetes timestamp; 0 if it is missing or malformed. */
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

  /** The earlier of the two. Within one second, a time without a version counts as earlier. */
  public WriteTime earliest(WriteTime other) {
    return second < other.second || (second == other.second && version < other.version)
        ? this
        : other;
  }
}

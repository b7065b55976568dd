package dev.hygiene.core.internal.stored;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names and the version of what the restart hash stores on a cluster. */
public final class RestartFormat {
  /** The newest version that this release reads and writes. */
  public static final int VERSION = 2;

  /** The version that froze the tables by which an input becomes a tree. */
  public static final int TABLES = 1;

  /** On a workload: a digest for each input. */
  public static final String INPUTS = "hygiene.dev/restart-inputs";

  /** On a pod template: changes only to cause a roll. */
  public static final String HASH = "hygiene.dev/restart-hash";

  /** On the user's resource: "true" holds rollouts back. */
  public static final String PAUSE = "hygiene.dev/pause-restarts";

  /**
   * In a baseline's marks: an input was digested under the operator's filter, and the default
   * filter gives another digest.
   */
  public static final String FILTERED = "filtered";

  private static final Pattern VERSIONED = Pattern.compile("v([1-9]\\d{0,8}):");

  private RestartFormat() {}

  /** Whether a later release wrote this annotation value. */
  public static boolean isNewer(@Nullable String stored) {
    return versionOf(stored) > VERSION;
  }

  /** The version that an annotation value starts with; 0 if it has none. */
  static int versionOf(@Nullable String stored) {
    Matcher version = VERSIONED.matcher(requireNonNullElse(stored, ""));
    return version.lookingAt() ? Integer.parseInt(version.group(1)) : 0;
  }

  /**
   * Only a digest that is keyed by a uid needs version 2, so other workloads are never migrated.
   */
  static String prefixFor(Map<String, Object> digests) {
    return digests.values().stream().anyMatch(digest -> Digester.keyIdIn(digest) != null)
        ? "v2:"
        : "v1:";
  }
}

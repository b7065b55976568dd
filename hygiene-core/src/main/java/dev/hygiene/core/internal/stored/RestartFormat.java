package dev.hygiene.core.internal.stored;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The annotation keys and the versions of the restart hash, which docs/internals/restart-format.md
 * specifies. Release 0.1 first stored format 1. Release 0.3 added format 2, in which a Secret's
 * digest is keyed by its uid. {@link Baseline} names the fixtures of both.
 */
public final class RestartFormat {
  /** The newest version that this release reads and writes. */
  public static final int VERSION = 2;

  /**
   * The version whose rows in the tables of defaults, zero values and stamps apply to inputs. Later
   * rows are ignored, since they would change stored digests.
   */
  public static final int TABLES = 1;

  /** On a workload: the baseline, which has a digest for each input. */
  public static final String INPUTS = "hygiene.dev/restart-inputs";

  /**
   * On a pod template: the restart hash, which changes only with a roll. Since release 0.2 it may
   * end in a counter, which no fixture pins.
   */
  public static final String HASH = "hygiene.dev/restart-hash";

  /** On the user's resource: "true" holds rollouts back. */
  public static final String PAUSE = "hygiene.dev/pause-restarts";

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
   * The version prefix for these digests. Only a digest that is keyed by a uid needs version 2, so
   * workloads without one keep version 1 and are not rewritten.
   */
  static String prefixFor(Map<String, Object> digests) {
    return digests.values().stream().anyMatch(digest -> Digester.keyIdIn(digest) != null)
        ? "v2:"
        : "v1:";
  }

  /** Whether this value of {@link #PAUSE} pauses restarts. */
  public static boolean pauses(@Nullable String annotation) {
    return annotation != null && Boolean.parseBoolean(annotation.strip());
  }
}

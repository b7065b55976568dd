package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.tree.Fingerprint;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A note in memory that one version of an object satisfies one desired state, so that the two need
 * not be compared again.
 *
 * <p>For example, an apply returns resourceVersion 7. While the cache shows 7 and the author builds
 * the same object, {@code version} and {@code fingerprint} match. If Flux then changes a stamp that
 * the author copies, the fingerprint differs but {@code meaning} still matches. If a controller
 * updates the status to version 8, the version differs but {@code fields} still matches. In both
 * cases the receipt is {@link #renewed}.
 *
 * @param fingerprint the {@link Desired#fingerprint} of the desired state
 * @param meaning its {@link Desired#meaning}; null if the receipt comes from a comparison that
 *     needed neither the server nor a schema, and so can simply be repeated
 * @param fields the {@link ThreeWayDiff#fingerprintOfOurFields} of an object that the server has
 *     confirmed; 0 if there was only a comparison
 * @param time when the receipt's lifetime began, in epoch milliseconds
 * @param held null unless a waiting roll has kept changes out of the pod template. It is then the
 *     restart reasons that those changes give, and the receipt is valid only while the roll waits
 */
public record Receipt(
    long version,
    Fingerprint fingerprint,
    @Nullable Fingerprint meaning,
    long fields,
    long time,
    @Nullable List<String> held) {
  /**
   * In milliseconds. Receipts expire because a changed webhook or CRD may store the same body
   * differently.
   */
  public static final long LIFETIME = Duration.ofHours(6).toMillis();

  /** Whether the receipt is still valid and was made for this desired state, at any version. */
  boolean isFor(Desired desired, long now) {
    return now - time < LIFETIME && (held == null || desired.waits()) && isAbout(desired);
  }

  /** Whether the receipt is for this version, has not expired, and does not depend on a wait. */
  boolean isAt(long liveVersion, long now) {
    return version == liveVersion
        && version != Copy.NO_VERSION
        && held == null
        && now - time < LIFETIME;
  }

  /** Whether the receipt was made for this desired state, even if it has expired. */
  boolean isAbout(Desired desired) {
    return fingerprint.equals(desired.fingerprint())
        || (meaning != null && meaning.equals(desired.meaning()));
  }

  /** This receipt for a later version or an equivalent desired state. It keeps its expiry time. */
  Receipt renewed(long newVersion, Desired desired) {
    return newVersion == version && fingerprint.equals(desired.fingerprint())
        ? this
        : new Receipt(newVersion, desired.fingerprint(), meaning, fields, time, held);
  }
}

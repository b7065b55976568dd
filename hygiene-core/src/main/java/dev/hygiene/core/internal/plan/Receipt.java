package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.tree.Fingerprint;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says that one version of an object satisfies one desired state, so that the two need not be
 * compared again.
 *
 * @param fingerprint the desired state as it was written
 * @param meaning the desired state without its stamps and map order; null if it was never sent, and
 *     no schema was relied on
 * @param fields a fingerprint of our fields in the server's reply; 0 if there was no reply
 * @param time when it was found out, in milliseconds
 * @param held null unless a wait has left the pod template unmended; then the reasons to restart
 *     that this gives, and the receipt is good only during the wait
 */
public record Receipt(
    long version,
    Fingerprint fingerprint,
    @Nullable Fingerprint meaning,
    long fields,
    long time,
    @Nullable List<String> held) {
  /** Webhooks and CRDs change, so what they did to a write is not believed for ever. */
  public static final long LIFETIME = Duration.ofHours(6).toMillis();

  /** Whether this receipt is about the desired state, for some version of the object. */
  boolean isFor(Desired desired, long now) {
    return now - time < LIFETIME && (held == null || desired.waits()) && isAbout(desired);
  }

  /** Whether it is for this version, whether or not a roll waits. */
  boolean isAt(long liveVersion, long now) {
    return version == liveVersion
        && version != Copy.NO_VERSION
        && held == null
        && now - time < LIFETIME;
  }

  /** Whether it was made for this desired state, however long ago. */
  boolean isAbout(Desired desired) {
    return fingerprint.equals(desired.fingerprint())
        || (meaning != null && meaning.equals(desired.meaning()));
  }

  /** This receipt, found to hold for a later version or another spelling of desired too. */
  Receipt renewed(long newVersion, Desired desired) {
    return newVersion == version && fingerprint.equals(desired.fingerprint())
        ? this
        : new Receipt(newVersion, desired.fingerprint(), meaning, fields, time, held);
  }
}

package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.restart.RestartDecision;
import org.jspecify.annotations.Nullable;

/**
 * What was last found out about one object: that this version of it satisfies this desired state.
 *
 * @param version the resourceVersion; {@link #NO_VERSION} if it is not a number
 * @param text the desired state as it was serialised
 * @param meaning the desired state without its stamps and map order; null if it was never sent
 * @param fields our fields in the server's reply; null if they do not settle the question alone
 * @param time when it was found out, in milliseconds
 * @param pending a restart that is still to come
 */
public record Receipt(
    Fingerprint uid,
    long version,
    Fingerprint text,
    @Nullable Fingerprint meaning,
    @Nullable Fingerprint fields,
    long time,
    RestartDecision pending) {
  /** A resourceVersion that equals no other, and cannot be ordered. */
  public static final long NO_VERSION = -1;

  /** A resourceVersion as a number. */
  public static long version(@Nullable String resourceVersion) {
    try {
      return resourceVersion == null ? NO_VERSION : Long.parseLong(resourceVersion);
    } catch (NumberFormatException opaque) {
      return NO_VERSION;
    }
  }

  /** This receipt, found to hold for a later version or another spelling of desired too. */
  public Receipt renewed(long newVersion, Fingerprint newText) {
    return new Receipt(uid, newVersion, newText, meaning, fields, time, pending);
  }
}

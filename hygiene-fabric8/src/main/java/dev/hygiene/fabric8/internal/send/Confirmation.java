package dev.hygiene.fabric8.internal.send;

import dev.hygiene.core.drift.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * Checks with the server that a write which cannot be undone is still wanted.
 *
 * <p>The order matters: the object is read first, then its owner is checked, and the write names
 * the version that was read. An owner that is alive at the check was also alive when the object was
 * read, so a missing owner reference cannot be the result of {@code kubectl delete
 * --cascade=orphan}.
 */
public interface Confirmation {
  /** Allows every write, for a call that has no owner and no inputs to check. */
  Confirmation NONE = write -> null;

  /** The kinds of write that need confirmation. */
  enum Write {
    CREATION,
    /** A roll of pods, or a deletion in order to re-create the object. */
    RESTART,
    /** Adding an owner reference to an existing object. */
    ADOPTION
  }

  /** Why the write is not sent, and what the call's outcome then is. */
  record Objection(Outcome outcome, String reason) {}

  /**
   * Null if the write may be sent. It runs under the object's lock, so it must take no other lock.
   */
  @Nullable Objection objection(Write write);
}

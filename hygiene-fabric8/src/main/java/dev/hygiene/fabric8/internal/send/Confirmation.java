package dev.hygiene.fabric8.internal.send;

import dev.hygiene.core.drift.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * Asks the server whether a write that cannot be taken back is still wanted. It is called after the
 * object was read, and the write names that version of it. So an owner that is alive now was alive
 * when the object was read, and a missing owner reference is not the work of an orphaning deletion.
 */
public interface Confirmation {
  /** For a call that has no owner and no inputs to ask about. */
  Confirmation NONE = write -> null;

  /** The writes that are asked about. */
  enum Write {
    CREATION,
    /** A roll, or a deletion in order to create the object anew. */
    RESTART,
    /** An owner reference on an object that exists. */
    ADOPTION
  }

  /** Why the write is not sent, and what the call's outcome then is. */
  record Objection(Outcome outcome, String reason) {}

  /** Null if the write may be sent. It runs under the object's lock, so it must take no other. */
  @Nullable Objection objection(Write write);
}

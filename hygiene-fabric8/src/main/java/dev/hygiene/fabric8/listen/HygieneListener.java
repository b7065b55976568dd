package dev.hygiene.fabric8.listen;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Fight;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.error.UndeclaredFieldException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;

/**
 * Is notified of what the library does, in addition to the SLF4J logger {@code dev.hygiene}.
 * Methods are called on the reconciling thread, and whatever they throw is logged and never fails a
 * reconcile. Values in changes and fights are masked, but the object is not, so do not print or
 * modify it. In a preview, listeners are notified of what would have been done.
 *
 * <p>The logger has writes, deletions, restarts and rewritten values at info; fights, undeclared
 * fields and warnings at warn; and writes that were held back or changed nothing at debug.
 */
public interface HygieneListener {
  /**
   * The listener that hears one controller's calls, so that one listener can be given to several.
   * It is asked once, when a {@code Hygiene} is built. By default it is this one.
   */
  default HygieneListener forController(String name) {
    return this;
  }

  /**
   * A write was sent. Its outcome is {@link Outcome#UNCHANGED} if it was sent to be sure, and the
   * server found nothing to change.
   */
  default void written(HasMetadata object, Outcome outcome, List<Change> changes) {}

  /** The object was deleted: pruned, replaced, or given to {@code Hygiene.delete}. */
  default void deleted(HasMetadata object) {}

  /**
   * The object was deleted for this reason. By default this calls {@link #deleted(HasMetadata)}.
   */
  default void deleted(HasMetadata object, String reason) {
    deleted(object);
  }

  /** No write was needed, or ({@link Outcome#HELD_BACK}) one was postponed. */
  default void skipped(HasMetadata object, Outcome outcome) {}

  /** A workload's pods were rolled, or a restart has become pending. */
  default void restart(HasMetadata workload, RestartDecision decision) {}

  /**
   * Two writers keep setting a field to different values. Each fight is reported at most every five
   * minutes.
   */
  default void fight(HasMetadata object, Fight fight) {}

  /**
   * The server or an admission step stored other values than were sent. They are not sent again.
   */
  default void rewritten(HasMetadata object, List<Change> changes) {}

  /** The server's schema lacks fields that the operator wants to write. */
  default void undeclared(HasMetadata object, UndeclaredFieldException problem) {}

  /** The operator does something that it probably should not, such as copying a tool's stamp. */
  default void warning(HasMetadata object, String message) {}
}

package dev.hygiene.fabric8.listen;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Fight;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.error.UndeclaredFieldException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;

/**
 * Hears what the library does, as the SLF4J logger {@code dev.hygiene} always does. Methods are
 * called on the reconciling thread, and whatever they throw is logged and never fails a reconcile.
 * Changes and fights come masked; the object does not, so do not print or change it. An operator
 * that only observes tells them what it would have done.
 */
public interface HygieneListener {
  /**
   * A write was sent. Its outcome is {@link Outcome#UNCHANGED} if the server had to be asked and
   * found nothing to do.
   */
  default void written(HasMetadata object, Outcome outcome, List<Change> changes) {}

  /** The object was deleted: pruned, replaced, or given to {@code Hygiene.delete}. */
  default void deleted(HasMetadata object) {}

  /** The same, with the reason. Unless it is overridden, it calls the method without one. */
  default void deleted(HasMetadata object, String reason) {
    deleted(object);
  }

  /** No write was needed, or ({@link Outcome#HELD_BACK}) one was put off. */
  default void skipped(HasMetadata object, Outcome outcome) {}

  /** A workload's pods were rolled, or a restart has become pending. */
  default void restart(HasMetadata workload, RestartDecision decision) {}

  /** A field keeps flipping. One fight is reported at most every five minutes. */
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

package dev.hygiene.fabric8.internal.send;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What an apply may do besides writing its object, and what must confirm a step that cannot be
 * undone.
 *
 * @param owner the user's resource, if the call names one
 * @param wake reconciles the owner after a delay, and is used if the builder was given no requeue;
 *     null if there is no such callback
 */
public record ApplyContext(
    Recreate recreate,
    Confirmation confirmation,
    @Nullable HasMetadata owner,
    @Nullable Consumer<Duration> wake) {
  /** The context of a call that never replaces its object and needs no confirmation. */
  static final ApplyContext PLAIN = new ApplyContext(Recreate.NEVER, Confirmation.NONE, null, null);

  /** This context with another confirmation. */
  public ApplyContext withConfirmation(Confirmation other) {
    return new ApplyContext(recreate, other, owner, wake);
  }

  /** Schedules another reconcile after a delay. Returns false if the operator has no way to. */
  public boolean requeue(Settings settings, HasMetadata object, Duration delay) {
    if (settings.requeue() == null && wake != null) {
      wake.accept(delay);
    }
    settings.requeue(object, delay);
    return settings.requeue() != null || wake != null;
  }

  /** Whether an object is replaced when its edit is refused as immutable. */
  public enum Recreate {
    NEVER,
    /** This call starts no replacement, but finishes one that an earlier call began. */
    LATER,
    NOW
  }
}

package dev.hygiene.fabric8.internal.send;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What an apply may do besides writing its object, and whom it asks first.
 *
 * @param owner the user's resource, if the call names one
 * @param wake has that reconciled after a delay, for an operator that has no requeue; null if there
 *     is no way to
 */
public record ApplyContext(
    Recreate recreate,
    Confirmation confirmation,
    @Nullable HasMetadata owner,
    @Nullable Consumer<Duration> wake) {
  /** Those of a call that never deletes. */
  static final ApplyContext PLAIN = new ApplyContext(Recreate.NEVER, Confirmation.NONE, null, null);

  /** The same with another confirmation. */
  public ApplyContext asking(Confirmation other) {
    return new ApplyContext(recreate, other, owner, wake);
  }

  /** Asks for the call to be made again after a delay. False if the operator has no way to. */
  public boolean lookAgain(Settings settings, HasMetadata object, Duration delay) {
    if (settings.requeue() == null && wake != null) {
      wake.accept(delay);
    }
    settings.requeue(object, delay);
    return settings.requeue() != null || wake != null;
  }

  /** Whether an object is replaced when its edit is refused as immutable. */
  public enum Recreate {
    NEVER,
    /** Not by this call, which only finishes a replacement that an earlier one began. */
    LATER,
    NOW
  }
}

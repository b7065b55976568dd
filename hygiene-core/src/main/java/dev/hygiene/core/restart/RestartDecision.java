package dev.hygiene.core.restart;

import dev.hygiene.core.internal.tree.Text;
import java.util.List;

/**
 * Whether pods should restart, and why.
 *
 * @param reasons what changed, such as "ConfigMap broker-config changed"; never a value
 * @param waitReason why the restart is not made now, such as a pause or a missing key; empty if
 *     nothing holds it back
 */
public record RestartDecision(List<String> reasons, String waitReason) {
  /** Nothing calls for a restart. */
  public static final RestartDecision NONE = new RestartDecision(List.of(), "");

  /** The {@link #waitReason} while the user has paused restarts. */
  public static final String PAUSED = "restarts are paused";

  /** Copies the reasons. */
  public RestartDecision {
    reasons = List.copyOf(reasons);
  }

  /** Whether pods should restart now. */
  public boolean shouldRestart() {
    return !reasons.isEmpty() && waitReason.isEmpty();
  }

  /** Whether a restart is due and has not been made. The {@link #waitReason} says why. */
  public boolean isPending() {
    return !reasons.isEmpty() && !waitReason.isEmpty();
  }

  /** Whether it is the user's pause that holds the restart back. */
  public boolean paused() {
    return waitReason.equals(PAUSED);
  }

  @Override
  public String toString() {
    if (reasons.isEmpty()) {
      return "no restart";
    }
    String why = Text.list(reasons, "; ");
    if (paused()) {
      return "restart pending while paused: " + why;
    }
    return isPending()
        ? "restart pending: " + why + ". It waits because " + waitReason
        : "restart: " + why;
  }
}

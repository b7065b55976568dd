package dev.hygiene.core.restart;

import dev.hygiene.core.internal.tree.Text;
import java.util.List;

/**
 * Whether pods should restart, and why.
 *
 * @param reasons what changed, such as "ConfigMap broker-config changed"; never a value
 * @param paused whether the user has paused restarts
 */
public record RestartDecision(List<String> reasons, boolean paused) {
  /** Nothing calls for a restart. */
  public static final RestartDecision NONE = new RestartDecision(List.of(), false);

  /** Copies the reasons. */
  public RestartDecision {
    reasons = List.copyOf(reasons);
  }

  /** Whether pods should restart now. */
  public boolean shouldRestart() {
    return !reasons.isEmpty() && !paused;
  }

  /** Whether a restart waits for the pause to be lifted. */
  public boolean isPending() {
    return !reasons.isEmpty() && paused;
  }

  @Override
  public String toString() {
    if (reasons.isEmpty()) {
      return "no restart";
    }
    return (paused ? "restart pending while paused: " : "restart: ") + Text.list(reasons, "; ");
  }
}

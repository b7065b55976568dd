package dev.hygiene.core.drift;

import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.restart.RestartDecision;
import java.util.List;

/**
 * What an apply would do.
 *
 * @param changes the differences that it would be sent for; empty if nothing would be sent
 * @param restart whether it would restart pods, as far as that is known without a request
 */
public record Drift(List<Change> changes, RestartDecision restart) {
  /** Copies the changes. */
  public Drift {
    changes = List.copyOf(changes);
  }

  /** Whether nothing drifted. */
  public boolean isEmpty() {
    return changes.isEmpty();
  }

  /** The first few changes, on one line. */
  @Override
  public String toString() {
    return isEmpty() ? "no drift" : Text.list(changes, "; ");
  }
}

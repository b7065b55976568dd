package dev.hygiene.core.drift;

import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.restart.RestartDecision;
import java.util.List;

/**
 * What an apply would do.
 *
 * @param changes why it would be sent; empty if there is no need
 * @param restart whether it would restart pods, as far as that can be told without the server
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

package dev.hygiene.fabric8.internal.listen;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Fight;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.error.UndeclaredFieldException;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.listen.HygieneListener;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes to the SLF4J logger {@code dev.hygiene}. It is always on, and silent in steady state. */
final class LoggingListener implements HygieneListener {
  private static final Logger LOG = LoggerFactory.getLogger("dev.hygiene");

  private final String prefix;

  LoggingListener(boolean observeOnly) {
    this.prefix = observeOnly ? "(preview) " : "";
  }

  @Override
  public void deleted(HasMetadata object, String reason) {
    LOG.info("{} deleted: {}", nameOf(object), reason);
  }

  @Override
  public void written(HasMetadata object, Outcome outcome, List<Change> changes) {
    switch (outcome) {
      case CREATED -> LOG.info("{} created", nameOf(object));
      case UPDATED -> LOG.info("{} updated: {}", nameOf(object), Text.list(changes, "; "));
      default ->
          LOG.debug(
              "{} was sent, and the server found nothing to do: {}",
              nameOf(object),
              Text.list(changes, "; "));
    }
  }

  @Override
  public void skipped(HasMetadata object, Outcome outcome) {
    if (outcome == Outcome.HELD_BACK) {
      LOG.debug("{}: a write is held back", nameOf(object));
    }
  }

  @Override
  public void restart(HasMetadata workload, RestartDecision decision) {
    LOG.info("{} {}", nameOf(workload), decision);
  }

  @Override
  public void fight(HasMetadata object, Fight fight) {
    LOG.warn("{}: {}", nameOf(object), fight);
  }

  @Override
  public void rewritten(HasMetadata object, List<Change> changes) {
    LOG.info(
        "{}: the server stored other values than were sent: {}",
        nameOf(object),
        Text.list(changes, "; "));
  }

  @Override
  public void undeclared(HasMetadata object, UndeclaredFieldException problem) {
    LOG.warn("{}", problem.getMessage());
  }

  @Override
  public void warning(HasMetadata object, String message) {
    LOG.warn("{}: {}", nameOf(object), message);
  }

  private String nameOf(HasMetadata object) {
    return prefix + Names.of(object);
  }
}

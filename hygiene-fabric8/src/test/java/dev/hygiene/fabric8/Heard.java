package dev.hygiene.fabric8;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Fight;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.error.UndeclaredFieldException;
import dev.hygiene.fabric8.listen.HygieneListener;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A listener that records every notification, for tests to assert on. */
final class Heard implements HygieneListener {
  final List<Outcome> writes = new CopyOnWriteArrayList<>();
  final List<RestartDecision> restarts = new CopyOnWriteArrayList<>();
  final List<Fight> fights = new CopyOnWriteArrayList<>();
  final List<Change> rewritten = new CopyOnWriteArrayList<>();
  final List<UndeclaredFieldException> undeclared = new CopyOnWriteArrayList<>();
  final List<String> warnings = new CopyOnWriteArrayList<>();
  final List<String> deletions = new CopyOnWriteArrayList<>();

  @Override
  public void deleted(HasMetadata object, String reason) {
    deletions.add(reason);
  }

  @Override
  public void written(HasMetadata object, Outcome outcome, List<Change> changes) {
    writes.add(outcome);
  }

  @Override
  public void restart(HasMetadata workload, RestartDecision decision) {
    restarts.add(decision);
  }

  @Override
  public void fight(HasMetadata object, Fight fight) {
    fights.add(fight);
  }

  @Override
  public void rewritten(HasMetadata object, List<Change> changes) {
    rewritten.addAll(changes);
  }

  @Override
  public void undeclared(HasMetadata object, UndeclaredFieldException problem) {
    undeclared.add(problem);
  }

  @Override
  public void warning(HasMetadata object, String message) {
    warnings.add(message);
  }
}

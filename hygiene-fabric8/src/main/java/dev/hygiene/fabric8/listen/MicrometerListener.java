package dev.hygiene.fabric8.listen;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Fight;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.error.UndeclaredFieldException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.List;
import java.util.Locale;

/**
 * Counts what the library does. Add {@code io.micrometer:micrometer-core} to use it.
 *
 * <ul>
 *   <li>{@code hygiene.writes}, with the {@code outcome} {@code created}, {@code updated}, {@code
 *       deleted}, or {@code unchanged} for a write that changed nothing.
 *   <li>{@code hygiene.skips}, with the {@code outcome} {@code unchanged} or {@code held_back}.
 *   <li>{@code hygiene.restarts}, with the {@code state} {@code due} for a roll that was started,
 *       or {@code pending}.
 *   <li>{@code hygiene.unstored}, with the {@code cause} {@code rewritten} for values that the
 *       server stored differently, or {@code undeclared} for fields that the CRD lacks.
 *   <li>{@code hygiene.fights} and {@code hygiene.warnings}.
 * </ul>
 *
 * <p>All are tagged by {@code kind} and {@linkplain
 * dev.hygiene.fabric8.HygieneBuilder#controllerName controller}, so several controllers can share
 * one listener. None is tagged by object.
 */
public final class MicrometerListener implements HygieneListener {
  private final MeterRegistry registry;
  private final String controller;

  /** Counts into the registry. */
  public MicrometerListener(MeterRegistry registry) {
    this(registry, "");
  }

  private MicrometerListener(MeterRegistry registry, String controller) {
    this.registry = registry;
    this.controller = controller;
  }

  @Override
  public HygieneListener forController(String name) {
    return new MicrometerListener(registry, name);
  }

  @Override
  public void written(HasMetadata object, Outcome outcome, List<Change> changes) {
    count("hygiene.writes", object, "outcome", outcome.name().toLowerCase(Locale.ROOT));
  }

  @Override
  public void deleted(HasMetadata object) {
    count("hygiene.writes", object, "outcome", "deleted");
  }

  @Override
  public void skipped(HasMetadata object, Outcome outcome) {
    count("hygiene.skips", object, "outcome", outcome.name().toLowerCase(Locale.ROOT));
  }

  @Override
  public void restart(HasMetadata workload, RestartDecision decision) {
    count("hygiene.restarts", workload, "state", decision.isPending() ? "pending" : "due");
  }

  @Override
  public void fight(HasMetadata object, Fight fight) {
    count("hygiene.fights", object);
  }

  @Override
  public void rewritten(HasMetadata object, List<Change> changes) {
    count("hygiene.unstored", object, "cause", "rewritten");
  }

  @Override
  public void undeclared(HasMetadata object, UndeclaredFieldException problem) {
    count("hygiene.unstored", object, "cause", "undeclared");
  }

  @Override
  public void warning(HasMetadata object, String message) {
    count("hygiene.warnings", object);
  }

  private void count(String name, HasMetadata object, String... tags) {
    registry
        .counter(name, Tags.of(tags).and("controller", controller, "kind", object.getKind()))
        .increment();
  }
}

package dev.hygiene.samples.kafka;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.Conditions;
import dev.hygiene.fabric8.error.WriteRefusedException;
import dev.hygiene.samples.kafka.api.Kafka;
import dev.hygiene.samples.kafka.api.KafkaStatus;
import dev.hygiene.samples.kafka.render.InvalidSpecException;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns what one reconcile did into a status. The same outcome gives the same status. */
record Report(Kafka kafka, List<ApplyResult<?>> results, Collection<Exception> errors) {
  /** Whether there are errors, and a retry would help none of them. */
  boolean isRefused() {
    return !errors.isEmpty()
        && errors.stream()
            .allMatch(e -> e instanceof WriteRefusedException || e instanceof InvalidSpecException);
  }

  KafkaStatus status(@Nullable KafkaStatus stored) {
    KafkaStatus before = requireNonNullElse(stored, new KafkaStatus(null, null, null));
    Map<String, String> lastRestarts =
        new TreeMap<>(requireNonNullElse(before.lastRestarts(), Map.of()));
    for (ApplyResult<?> result : results) {
      if (result.restart().shouldRestart()) {
        lastRestarts.put(nameOf(result), String.join("; ", result.restart().reasons()));
      }
    }
    return new KafkaStatus(
        kafka.getMetadata().getGeneration(),
        Conditions.update(before.conditions(), reconciled(), restartPending()),
        lastRestarts.isEmpty() ? null : lastRestarts);
  }

  private Condition reconciled() {
    String reason = errors.isEmpty() ? "Applied" : isRefused() ? "ChangeRefused" : "Error";
    String message =
        errors.stream()
            .map(e -> requireNonNullElse(e.getMessage(), e.toString()))
            .sorted()
            .collect(joining("\n"));
    return Conditions.of(kafka, "Reconciled", errors.isEmpty(), reason, message);
  }

  private Condition restartPending() {
    String message =
        results.stream()
            .filter(result -> result.restart().isPending())
            .map(result -> nameOf(result) + ": " + String.join("; ", result.restart().reasons()))
            .collect(joining("\n"));
    boolean pending = !message.isEmpty();
    return Conditions.of(
        kafka, "RestartPending", pending, pending ? "Paused" : "NothingHeldBack", message);
  }

  private static String nameOf(ApplyResult<?> result) {
    return result.resource().getMetadata().getName();
  }
}

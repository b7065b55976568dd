package dev.hygiene.test;

import static java.util.stream.Collectors.joining;

import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.internal.Rest;
import dev.hygiene.test.internal.Wait;
import io.fabric8.kubernetes.client.Config;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Starts and stops the operator of a scenario, and notices when it ends or shows no sign of life.
 */
final class Supervisor implements Settling.Subject, AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofMinutes(2);
  private static final int OUTPUT_LINES = 30;

  /** A shell's codes for a command that it cannot find or run. */
  private static final Set<Integer> CANNOT_RUN = Set.of(126, 127);

  private final ControlPlane plane;
  private final Journal journal;
  private final Traffic traffic;
  private final Repository repository;
  private final Processes processes;
  private final Readiness readiness;
  private @Nullable Supplier<Instance> launcher;
  private @Nullable Instance instance;
  private @Nullable String serviceAccount;
  private boolean readies;
  private Duration patience = START_LIMIT;

  Supervisor(
      ControlPlane plane, Rest rest, Journal journal, Traffic traffic, Repository repository) {
    this.plane = plane;
    this.journal = journal;
    this.traffic = traffic;
    this.repository = repository;
    this.processes = new Processes(plane, rest, traffic, this::hasRead);
    this.readiness = new Readiness(rest, journal);
  }

  void runAs(String account) {
    serviceAccount = account;
  }

  void readyWorkloads() {
    readies = true;
  }

  void crashAfter(int writes) {
    processes.crashAfter(writes);
  }

  void use(Scenario.Operator operator) {
    launcher =
        () -> {
          String namespace = repository.namespace();
          Config config =
              serviceAccount == null ? plane.config() : plane.configFor(namespace, serviceAccount);
          config.setNamespace(namespace);
          return RunningOperator.start(
              operator, () -> ControlPlane.newClient(config, traffic), namespace, START_LIMIT);
        };
  }

  void use(List<String> command) {
    launcher = () -> processes.start(command, repository.namespace(), serviceAccount);
  }

  Supplier<Instance> requireOperator() {
    if (launcher == null) {
      throw new IllegalStateException("There is no operator. Call startOperator first.");
    }
    return launcher;
  }

  /**
   * Starts a new instance. A process has started once it has read the user's objects, and has twice
   * the time limit for that.
   */
  void restart(Duration timeLimit) {
    patience = timeLimit.multipliedBy(2);
    restart();
  }

  private void restart() {
    Supplier<Instance> next = requireOperator();
    stop();
    instance = next.get();
    if (runsProcess() && !Wait.until(patience, () -> processes.hasCrashed() || hasStarted())) {
      throw failure(
          "The operator did nothing in %d s: it did not read the user's objects. Check that it uses KUBECONFIG, and watches %s."
              .formatted(patience.toSeconds(), repository.namespace()));
    }
  }

  private boolean hasStarted() {
    requireAlive();
    return hasRead();
  }

  private boolean hasRead() {
    return repository.isEmpty()
        ? traffic.hasConnected()
        : traffic.hasRead(repository::isOfPrimaryKind);
  }

  void stop() {
    Instance stopping = instance;
    instance = null;
    if (stopping != null) {
      stopping.stop();
      traffic.operatorStopped();
    }
  }

  boolean runsProcess() {
    return instance instanceof OperatorProcess;
  }

  /** Whether neither the user nor the played controllers made this change. */
  boolean isOperators(Revision revision) {
    return !repository.wrote(revision) && !readiness.wrote(revision);
  }

  /**
   * What the process has printed since it first read the user's objects, with Secrets' values
   * masked.
   */
  List<String> output() {
    return SecretValues.mask(processes.output(), journal.revisions())
        .lines()
        .skip(processes.startUpLines())
        .toList();
  }

  /** An error with this message, and the end of what the process has printed. */
  AssertionError failure(String message) {
    List<String> lines =
        runsProcess()
            ? SecretValues.mask(processes.output(), journal.revisions()).lines().distinct().toList()
            : List.of();
    return new AssertionError(
        lines.stream()
            .skip(Math.max(0, lines.size() - OUTPUT_LINES))
            .map(line -> "\n  " + line)
            .collect(
                joining("", lines.isEmpty() ? message : message + "\nThe end of its output:", "")));
  }

  @Override
  public boolean tend() {
    if (readies) {
      readiness.catchUp();
    }
    if (runsProcess() && processes.hasCrashed()) {
      restart();
      return true;
    }
    requireAlive();
    return false;
  }

  private void requireAlive() {
    OptionalInt code = runsProcess() ? processes.exitCode() : OptionalInt.empty();
    if (code.isPresent() && CANNOT_RUN.contains(code.getAsInt()) && !traffic.hasConnected()) {
      throw new IllegalArgumentException(
          "The operator's command cannot be run: " + processes.output().strip());
    }
    if (code.isPresent()) {
      throw failure("The operator exited with code " + code.getAsInt() + ".");
    }
  }

  @Override
  public @Nullable Instance instance() {
    return instance;
  }

  @Override
  public boolean polls() {
    return runsProcess() && !repository.isEmpty() && !traffic.watches(repository::isOfPrimaryKind);
  }

  @Override
  public boolean lagsBehind() {
    return runsProcess()
        && journal.objects().entrySet().stream()
            .anyMatch(
                object ->
                    repository.isOfPrimaryKind(object.getKey().address())
                        && Trees.get(object.getValue(), "status", "observedGeneration")
                            instanceof Long seen
                        && Trees.get(object.getValue(), "metadata", "generation")
                            instanceof Long stored
                        && seen < stored);
  }

  @Override
  public void close() {
    try (processes) {
      stop();
    }
  }
}

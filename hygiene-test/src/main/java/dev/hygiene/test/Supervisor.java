package dev.hygiene.test;

import static java.util.stream.Collectors.joining;

import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.ProcessLauncher.ServiceAccount;
import dev.hygiene.test.internal.Deletions;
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
 * Starts and stops the operator of a scenario, and notices when it exits or never gets started.
 *
 * <p>It keeps a launcher, so that the rest of the scenario can restart the operator without knowing
 * whether that runs in this JVM ({@link InJvmOperator}) or as a process ({@link OperatorProcess}).
 * It has no thread of its own: the loops that wait for the operator call {@link #supervise}.
 *
 * <p>For example, after {@code crashAfter(2)} the process is killed at its second write. The next
 * call of {@link #supervise} sees that this was planned, starts a new process and returns true, so
 * the wait starts over. Had the process exited by itself, that call would fail the step with the
 * exit code and the last lines of output.
 */
final class Supervisor implements SettleDetector.SupervisedOperator, AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofMinutes(2);
  private static final int OUTPUT_LINES = 30;

  /**
   * The server ends watches now and then, as when a CRD changes. By default fabric8 opens the next
   * after a second, in which an operator would hear nothing and pass for quiet.
   */
  private static final int WATCH_RECONNECT_MILLIS = 20;

  /** The shell's exit codes for a command that it cannot execute or find. */
  private static final Set<Integer> CANNOT_RUN_EXIT_CODES = Set.of(126, 127);

  private final ControlPlane plane;
  private final Journal journal;
  private final Traffic traffic;
  private final GitOpsRepository repository;
  private final ProcessLauncher processes;
  private final ReadinessSimulator readiness;
  private final GarbageCollector collector;
  private @Nullable Supplier<OperatorInstance> launcher;
  private @Nullable OperatorInstance instance;
  private @Nullable ThrowDetector throwDetector;
  private Supplier<@Nullable ServiceAccount> account = () -> null;
  private Duration processStartLimit = START_LIMIT;

  Supervisor(
      ControlPlane plane,
      Rest rest,
      Journal journal,
      Traffic traffic,
      GitOpsRepository repository,
      ReadinessSimulator readiness,
      GarbageCollector collector) {
    this.plane = plane;
    this.journal = journal;
    this.traffic = traffic;
    this.repository = repository;
    this.processes = new ProcessLauncher(plane, rest, traffic, this::hasReadUsersObjects);
    this.readiness = readiness;
    this.collector = collector;
  }

  /** The account is asked for at each start, since the first manifests may move the namespace. */
  void runAs(Supplier<@Nullable ServiceAccount> account) {
    this.account = account;
  }

  void crashAfter(int writes) {
    refuseIf(throwDetector != null, "crashAfter");
    processes.crashAfter(writes);
  }

  void setOperator(Scenario.Operator operator) {
    refuseIf(processes.awaitsCrash(), "crashAfter");
    ThrowDetector detector = new ThrowDetector(operator.getClass().getClassLoader());
    throwDetector = detector;
    launcher =
        () -> {
          String namespace = repository.namespace();
          ServiceAccount as = account.get();
          Config config = as == null ? plane.config() : plane.configFor(as.namespace(), as.name());
          config.setNamespace(namespace);
          config.setWatchReconnectInterval(WATCH_RECONNECT_MILLIS);
          return InJvmOperator.start(
              operator,
              () -> ControlPlane.newClient(config, traffic),
              namespace,
              detector,
              START_LIMIT);
        };
  }

  void setOperator(List<String> command) {
    throwDetector = null;
    launcher = () -> processes.start(command, repository.namespace(), account.get());
  }

  /** Null unless the operator is in this JVM. */
  @Nullable ThrowDetector throwDetector() {
    return throwDetector;
  }

  List<String> forbidden() {
    refuseIf(throwDetector != null, "forbidden");
    return processes.forbidden();
  }

  private static void refuseIf(boolean refused, String method) {
    if (refused) {
      throw new IllegalStateException(
          method + " does not work for an operator in this JVM. Start it with startProcess.");
    }
  }

  Supplier<OperatorInstance> requireOperator() {
    if (launcher == null) {
      throw new IllegalStateException("There is no operator. Call startOperator first.");
    }
    return launcher;
  }

  /**
   * Stops any running instance and starts a new one. A process counts as started once it has read
   * the user's objects, and may take twice the time limit to do so.
   */
  void restart(Duration timeLimit) {
    processStartLimit = timeLimit.multipliedBy(2);
    restart();
  }

  private void restart() {
    Supplier<OperatorInstance> next = requireOperator();
    stop();
    instance = next.get();
    if (runsProcess()
        && !Wait.until(processStartLimit, () -> processes.hasCrashed() || hasStarted())) {
      throw failure(
          "The operator did nothing in %d s: it did not read the user's objects. Check that it uses KUBECONFIG, and watches %s. If it is only slow to start, raise the time limit (--timeout)."
              .formatted(processStartLimit.toSeconds(), repository.namespace()));
    }
  }

  private boolean hasStarted() {
    requireAlive();
    return hasReadUsersObjects();
  }

  /** Whether it has read the user's objects or, if there are none yet, has sent any request. */
  private boolean hasReadUsersObjects() {
    return repository.isEmpty()
        ? traffic.hasConnected()
        : traffic.hasRead(repository::isOfPrimaryKind);
  }

  void stop() {
    OperatorInstance stopping = instance;
    instance = null;
    if (stopping != null) {
      stopping.stop();
      traffic.operatorStopped();
    }
  }

  boolean runsProcess() {
    return instance instanceof OperatorProcess;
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
  public boolean supervise() {
    readiness.playOverdue();
    collector.collect();
    if (runsProcess() && processes.hasCrashed()) {
      restart();
      return true;
    }
    requireAlive();
    return false;
  }

  private void requireAlive() {
    OptionalInt code = runsProcess() ? processes.exitCode() : OptionalInt.empty();
    if (code.isPresent()
        && CANNOT_RUN_EXIT_CODES.contains(code.getAsInt())
        && !traffic.hasConnected()) {
      throw new IllegalArgumentException(
          "The operator's command cannot be run: " + processes.output().strip());
    }
    if (code.isPresent()) {
      throw failure("The operator exited with code " + code.getAsInt() + ".");
    }
  }

  @Override
  public @Nullable OperatorInstance instance() {
    return instance;
  }

  @Override
  public boolean polls() {
    return runsProcess() && !repository.isEmpty() && !traffic.watches(repository::isOfPrimaryKind);
  }

  @Override
  public boolean hasUnobservedGeneration() {
    return runsProcess()
        && journal.objects().entrySet().stream()
            .anyMatch(
                object ->
                    repository.isOfPrimaryKind(object.getKey().address())
                        && !Deletions.isBeingDeleted(object.getValue())
                        && Trees.get(object.getValue(), "status", "observedGeneration")
                            instanceof Long observed
                        && Trees.get(object.getValue(), "metadata", "generation")
                            instanceof Long generation
                        && observed < generation);
  }

  @Override
  public void close() {
    try (processes) {
      stop();
    }
  }
}

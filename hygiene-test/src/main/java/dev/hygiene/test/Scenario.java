package dev.hygiene.test;

import dev.hygiene.test.internal.Manifests;
import dev.hygiene.test.internal.Rest;
import dev.hygiene.test.internal.Wait;
import dev.hygiene.test.internal.plane.Crds;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts an operator through what GitOps does to it, in a namespace of its own on a real control
 * plane. Each step waits until the operator has settled, and returns what happened since the step
 * before. A step throws {@link AssertionError} if the operator does nothing at all, and {@link
 * NotSettledError} if it does not stop.
 *
 * <p>{@link ScenarioExtension} gives one to a JUnit test; other callers use {@link #on} and close
 * it. One thread drives a scenario, and any number of scenarios may run side by side.
 */
public final class Scenario implements AutoCloseable {
  private static final Duration BETWEEN_SYNCS = Duration.ofMillis(50);
  private static final Duration START_LIMIT = Duration.ofMinutes(2);

  /** Starts an operator. It is called again for each restart, and should keep no state. */
  @FunctionalInterface
  public interface Operator {
    /**
     * Starts a new instance, and returns what stops it.
     *
     * @param client the client that the operator must use, or its writes are not seen
     * @param namespace the only one that the operator should watch, and the client's default
     */
    AutoCloseable start(KubernetesClient client, String namespace) throws Exception;
  }

  /** The operator loops, or was still at work at the time limit. */
  public static final class NotSettledError extends AssertionError {
    private static final long serialVersionUID = 1;

    private final transient Activity activity;

    NotSettledError(String reason, Activity activity) {
      super("The operator did not settle: " + reason + ".\n" + activity);
      this.activity = activity;
    }

    /** What happened until the step was given up. */
    public Activity activity() {
      return activity;
    }
  }

  private final ControlPlane plane;
  private final String namespace;
  private final KubernetesClient observer;
  private final Rest rest;
  private final Journal journal;
  private final Traffic traffic;
  private final Repository repository;
  private final Findings findings;
  private final Settling settling;

  private Duration quietTime = Duration.ofMillis(500);
  private Duration timeLimit = Duration.ofSeconds(30);
  private GitOpsTool tool = GitOpsTool.FLUX_2;
  private @Nullable String serviceAccount;
  private @Nullable Operator operator;
  private @Nullable RunningOperator running;
  private int writesBeforeManifests;
  private int writesReported;
  private int revisionsReported;
  private boolean closed;

  private Scenario(ControlPlane plane) {
    this.plane = plane;
    namespace = plane.newNamespace();
    // An apply with an undeclared field gets a 500, which fabric8 would retry for 19 s.
    Config config = plane.config();
    config.setRequestRetryBackoffLimit(0);
    observer = new KubernetesClientBuilder().withConfig(config).build();
    rest = new Rest(observer);
    journal = new Journal(rest, namespace);
    traffic = new Traffic(journal);
    repository = new Repository(rest, journal, namespace);
    findings = new Findings(rest, repository);
    settling =
        new Settling(
            journal,
            traffic,
            () -> Optional.ofNullable(running).flatMap(RunningOperator::busyThread));
  }

  /** A scenario in a new namespace of the control plane. */
  public static Scenario on(ControlPlane plane) {
    return new Scenario(plane);
  }

  /** The scenario's namespace. */
  public String namespace() {
    return namespace;
  }

  /** An administrator's client for the test itself, whose writes are not the operator's. */
  public KubernetesClient client() {
    return plane.client();
  }

  /** See {@link ControlPlane#installCrds}. CRDs are shared by all scenarios, and stay. */
  public Scenario installCrds(Path fileOrFolder) {
    plane.installCrds(fileOrFolder);
    return this;
  }

  /**
   * How long the operator must rest to count as settled; half a second by default. Make it longer
   * than any delay, debounce or polling period whose effect the test should see.
   */
  public Scenario quietTime(Duration time) {
    quietTime = requirePositive(time);
    return this;
  }

  /** How long the operator may take to act, and then to settle; 30 seconds by default. */
  public Scenario timeLimit(Duration time) {
    timeLimit = requirePositive(time);
    return this;
  }

  /** The tool that {@link #apply} plays: the last one to have synced, and at first Flux 2. */
  public Scenario applyWith(GitOpsTool tool) {
    this.tool = tool;
    return this;
  }

  /** Gives operators that start from now on the rights of this account of the namespace only. */
  public Scenario runAs(String serviceAccount) {
    this.serviceAccount = serviceAccount;
    return this;
  }

  /** Starts an operator. One that runs already is stopped first, so this also plays an upgrade. */
  public Activity startOperator(Operator operator) {
    launch(operator);
    return settle();
  }

  /** Starts a new instance of the operator, stopping the one that runs, if any. */
  public Activity restartOperator() {
    return startOperator(requireOperator());
  }

  /** Stops the operator, for a change to be made while it is down. */
  public Scenario stopOperator() {
    RunningOperator stopping = running;
    running = null;
    if (stopping != null) {
      stopping.stop();
      traffic.operatorStopped();
    }
    return this;
  }

  /**
   * Commits the manifests of a file or folder, and syncs once. Each takes the place of an earlier
   * one of its kind and name, which makes a real edit; nothing is pruned. Objects are moved to the
   * scenario's namespace, and CRDs among them are installed.
   *
   * @throws IllegalArgumentException if a manifest is malformed, with its file and place
   */
  public Activity apply(Path fileOrFolder) {
    return commit(Manifests.read(fileOrFolder), fileOrFolder.toAbsolutePath().toString());
  }

  /** As {@link #apply(Path)}, for manifests given as text. */
  public Activity applyYaml(String manifests) {
    return commit(Manifests.parse(manifests), "The text");
  }

  /**
   * Syncs the unchanged manifests so many times, the tools taking turns, and then restarts the
   * operator: one that waits for a new generation looks at labels only then.
   */
  public Activity churn(int syncs, GitOpsTool... tools) {
    requireOperator();
    runSyncs(syncs, tools);
    waitFor(quietTime, Integer.MAX_VALUE);
    return restartOperator();
  }

  /** As {@link #churn}, without the restart. */
  public Activity sync(int syncs, GitOpsTool... tools) {
    requireOperator();
    runSyncs(syncs, tools);
    return settle();
  }

  /** Waits for the operator to settle, after the test has changed something by itself. */
  public Activity settle() {
    if (running != null && !repository.isEmpty()) {
      requireSignOfLife();
    }
    waitFor(running == null ? Duration.ZERO : quietTime, writesReported);
    return report();
  }

  /** Stops the operator, and deletes what the scenario created, finalizers or not. */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    try (observer) {
      stopOperator();
      Wait.until(timeLimit, journal::isCurrent);
      journal.revisions().stream()
          .filter(revision -> revision.before() == null)
          .map(Revision::target)
          .filter(target -> !target.address().group().equals("apiextensions.k8s.io"))
          .distinct()
          .forEach(target -> rest.purge(target.path()));
    }
  }

  private void launch(Operator operator) {
    stopOperator();
    this.operator = operator;
    Config config =
        serviceAccount == null ? plane.config() : plane.configFor(namespace, serviceAccount);
    config.setNamespace(namespace);
    running =
        RunningOperator.start(
            operator, () -> ControlPlane.newClient(config, traffic), namespace, START_LIMIT);
  }

  private Activity commit(List<Map<String, Object>> objects, String source) {
    List<Map<String, Object>> others =
        objects.stream().filter(object -> !Crds.isCrd(object)).toList();
    if (others.isEmpty()) {
      throw new IllegalArgumentException(source + " holds no object to apply.");
    }
    objects.stream().filter(Crds::isCrd).forEach(plane::installCrd);
    if (repository.isEmpty()) {
      writesBeforeManifests = traffic.writes().size();
    }
    repository.add(others);
    repository.sync(tool);
    return settle();
  }

  private void runSyncs(int syncs, GitOpsTool... tools) {
    if (syncs < 1 || tools.length == 0) {
      throw new IllegalArgumentException("Give at least one sync and one tool.");
    }
    if (repository.isEmpty()) {
      throw new IllegalStateException("There is nothing to sync. Call apply first.");
    }
    for (int i = 0; i < syncs; i++) {
      tool = tools[i % tools.length];
      repository.sync(tool);
      waitFor(BETWEEN_SYNCS, Integer.MAX_VALUE);
    }
  }

  private void requireSignOfLife() {
    BooleanSupplier wrote =
        () ->
            traffic.writes().stream()
                .skip(writesBeforeManifests)
                .anyMatch(write -> write.succeeded() && !write.isEvent());
    if (!Wait.until(timeLimit, () -> wrote.getAsBoolean() && traffic.hasConnected())) {
      throw new AssertionError(
          "The operator did nothing in %d s, which does not count as quiet: %s. Check that it uses the given client, watches %s and has the rights that it needs.\n%s"
              .formatted(
                  timeLimit.toSeconds(),
                  traffic.hasConnected()
                      ? "it made no successful write"
                      : "it sent no request since it started",
                  namespace,
                  report()));
    }
  }

  private void waitFor(Duration quiet, int retriesFrom) {
    Optional<String> failure = settling.waitFor(quiet, timeLimit, retriesFrom);
    if (failure.isPresent()) {
      throw new NotSettledError(failure.get(), report());
    }
  }

  private Activity report() {
    List<Revision> revisions = journal.revisions().stream().skip(revisionsReported).toList();
    List<Traffic.Write> writes = traffic.writes().stream().skip(writesReported).toList();
    revisionsReported += revisions.size();
    writesReported += writes.size();
    return findings.of(writes, revisions);
  }

  private Operator requireOperator() {
    if (operator == null) {
      throw new IllegalStateException("There is no operator. Call startOperator first.");
    }
    return operator;
  }

  private static Duration requirePositive(Duration time) {
    if (time.isNegative() || time.isZero()) {
      throw new IllegalArgumentException("The time must be positive, but is " + time + ".");
    }
    return time;
  }
}

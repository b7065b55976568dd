package dev.hygiene.test;

import dev.hygiene.core.internal.tree.Trees;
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
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Puts an operator through what GitOps does to it, in a namespace of its own on a real control
 * plane. Each step waits until the operator has settled, and returns what happened since the step
 * before. A step throws {@link AssertionError} if the operator exits or does nothing at all, and
 * {@link NotSettledError} if it does not stop.
 *
 * <p>{@link ScenarioExtension} gives one to a JUnit test; other callers use {@link #on} and close
 * it. One thread drives a scenario, and any number of scenarios may run side by side.
 */
public final class Scenario implements AutoCloseable {
  private static final Duration BETWEEN_SYNCS = Duration.ofMillis(100);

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

    NotSettledError(String message, Activity activity) {
      super(message);
      this.activity = activity;
    }

    /** What happened until the step was given up. */
    public Activity activity() {
      return activity;
    }
  }

  private final ControlPlane plane;
  private final KubernetesClient observer;
  private final Rest rest;
  private final Journal journal;
  private final Traffic traffic;
  private final Repository repository;
  private final Findings findings;
  private final Failures failures;
  private final Supervisor supervisor;
  private final Settling settling;

  private Duration quietTime = Duration.ofMillis(500);
  private Duration timeLimit = Duration.ofSeconds(30);
  private GitOpsTool tool = GitOpsTool.FLUX_2;

  private int writesBeforeManifests;
  private int writesReported;
  private int revisionsReported;
  private boolean closed;

  private Scenario(ControlPlane plane, boolean alone) {
    this.plane = plane;
    String namespace = alone ? "default" : plane.newNamespace();
    // An apply with an undeclared field gets a 500, which fabric8 would retry for 19 s.
    Config config = plane.config();
    config.setRequestRetryBackoffLimit(0);
    observer = new KubernetesClientBuilder().withConfig(config).build();
    rest = new Rest(observer);
    journal = new Journal(rest, name -> alone || name.equals(namespace));
    traffic = new Traffic(journal);
    repository = new Repository(rest, journal, namespace, !alone);
    supervisor = new Supervisor(plane, rest, journal, traffic, repository);
    findings = new Findings(rest, repository, supervisor::isOperators);
    failures = new Failures(journal, repository);
    settling = new Settling(journal, traffic, repository, supervisor);
  }

  /** A scenario in a new namespace of the control plane. */
  public static Scenario on(ControlPlane plane) {
    return new Scenario(plane, false);
  }

  /**
   * A scenario on a {@linkplain ControlPlane#start private} control plane that nothing else uses
   * meanwhile. Objects stay in their own namespaces, and the operator may watch all. Its namespace
   * is that of the first manifests if they have just one, and else {@code default}.
   */
  public static Scenario alone(ControlPlane plane) {
    return new Scenario(plane, true);
  }

  /** The scenario's namespace. */
  public String namespace() {
    return repository.namespace();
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
    supervisor.runAs(serviceAccount);
    return this;
  }

  /**
   * Makes workloads, pods and claims ready as soon as they are stored, and Jobs complete. No pod is
   * made for a workload.
   */
  public Scenario readyWorkloads() {
    supervisor.readyWorkloads();
    return this;
  }

  /**
   * For an operator whose work lies outside the cluster: making nothing is then no {@linkplain
   * Activity#failures failure}.
   */
  public Scenario expectNoChildren() {
    failures.expectNoChildren();
    return this;
  }

  /**
   * Kills the operator's process once the server has stored so many more of its writes, Events
   * aside. The step in which that happens starts it again, and goes on.
   */
  public Scenario crashAfter(int writes) {
    if (writes < 1) {
      throw new IllegalArgumentException("Give at least one write, not " + writes + ".");
    }
    supervisor.crashAfter(writes);
    return this;
  }

  /**
   * Starts an operator. One that runs already is stopped first, so this also plays an upgrade: the
   * new one is not blamed for the stamps that the old one copied, or for what that altered.
   */
  public Activity startOperator(Operator operator) {
    supervisor.use(operator);
    return upgrade();
  }

  /**
   * As {@link #startOperator(Operator)}, for a process in any language. It gets a {@code
   * KUBECONFIG} whose default namespace is the scenario's, and needs {@code bash}. Its {@linkplain
   * Activity#writes writes} show no bodies.
   *
   * @throws IllegalArgumentException if the command cannot be run
   */
  public Activity startProcess(List<String> command) {
    if (command.isEmpty()) {
      throw new IllegalArgumentException("The operator's command is empty.");
    }
    supervisor.use(List.copyOf(command));
    return upgrade();
  }

  /** Starts a new instance of the operator, stopping the one that runs, if any. */
  public Activity restartOperator() {
    supervisor.restart(timeLimit);
    return settle();
  }

  /** Stops the operator, for a change to be made while it is down. */
  public Scenario stopOperator() {
    supervisor.stop();
    return this;
  }

  /**
   * The objects that the user or the operator has written in this scenario and that still exist, as
   * JSON trees.
   */
  public List<Map<String, Object>> objects() {
    return journal.objects().values().stream().map(Trees::copyMap).toList();
  }

  /**
   * The lines that the latest process has printed since it first read the user's objects. The
   * values of Secrets are masked.
   */
  public List<String> output() {
    return supervisor.output();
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
    supervisor.requireOperator();
    runSyncs(syncs, tools);
    waitFor(quietTime, Integer.MAX_VALUE);
    return restartOperator();
  }

  /** As {@link #churn}, without the restart. */
  public Activity sync(int syncs, GitOpsTool... tools) {
    supervisor.requireOperator();
    runSyncs(syncs, tools);
    return settle();
  }

  /**
   * An error to throw, with this message and the end of what the operator's process has printed.
   */
  public AssertionError failure(String message) {
    return supervisor.failure(message);
  }

  /** Waits for the operator to settle, after the test has changed something by itself. */
  public Activity settle() {
    if (supervisor.instance() != null && !repository.isEmpty()) {
      requireSignOfLife();
    }
    waitFor(supervisor.instance() == null ? Duration.ZERO : quietTime, writesReported);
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
      supervisor.close();
      Wait.until(timeLimit, journal::isCurrent);
      journal.revisions().stream()
          .filter(revision -> revision.before() == null)
          .map(Revision::target)
          // Nothing would finish the deletion of a namespace.
          .filter(
              target ->
                  !Set.of("customresourcedefinitions", "namespaces")
                      .contains(target.address().plural()))
          .distinct()
          .forEach(target -> rest.purge(target.path()));
    }
  }

  private Activity upgrade() {
    findings.forgive();
    return restartOperator();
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
    repository.commit(others, tool);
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
    if (!Wait.until(
        timeLimit, () -> supervisor.tend() || (wrote.getAsBoolean() && traffic.hasConnected()))) {
      throw supervisor.failure(
          "The operator did nothing in %d s, which does not count as quiet: %s. %sCheck that it uses the given client, watches %s and has the rights that it needs.\n%s"
              .formatted(
                  timeLimit.toSeconds(),
                  traffic.hasConnected()
                      ? "it made no successful write"
                      : "it sent no request since it started",
                  repository.hasCustomResource()
                      ? ""
                      : "No custom resource has been applied yet: apply it together with what it needs, such as a Secret, or apply those before startOperator. ",
                  namespace(),
                  report()));
    }
  }

  private void waitFor(Duration quiet, int retriesFrom) {
    Optional<String> failure = settling.waitFor(quiet, timeLimit, retriesFrom);
    if (failure.isPresent()) {
      Activity activity = report();
      throw new NotSettledError(
          String.valueOf(
              supervisor
                  .failure("The operator did not settle: " + failure.get() + ".\n" + activity)
                  .getMessage()),
          activity);
    }
  }

  private Activity report() {
    List<Revision> revisions = journal.since(revisionsReported);
    List<Traffic.Write> writes = traffic.writes().stream().skip(writesReported).toList();
    revisionsReported += revisions.size();
    writesReported += writes.size();
    List<String> wrong = failures.after(writes, supervisor.runsProcess());
    return findings.of(
        writes,
        revisions,
        supervisor.instance() == null || repository.isEmpty() ? List.of() : wrong);
  }

  private static Duration requirePositive(Duration time) {
    if (time.isNegative() || time.isZero()) {
      throw new IllegalArgumentException("The time must be positive, but is " + time + ".");
    }
    return time;
  }
}

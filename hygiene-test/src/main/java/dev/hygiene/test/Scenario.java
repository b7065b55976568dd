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
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tests an operator against simulated GitOps syncs, edits and restarts, in a namespace of its own
 * on a real control plane. Each step waits until the operator has settled, which means that it has
 * stopped writing, and returns an {@link Activity}: what happened since the previous step.
 *
 * <pre>{@code
 * scenario.installCrds(crds);
 * scenario.startOperator(operator);
 * scenario.apply(manifests);                       // the operator creates its children
 * scenario.churn(20, FLUX_2).assertQuiet();        // 20 syncs and a restart cause no write
 * scenario.apply(edited).assertRollouts("Deployment/web");
 * }</pre>
 *
 * <p>A step throws {@link NotSettledError} if the operator does not settle. It throws {@link
 * AssertionError} if the operator exits, sends no request after a start, or has made no successful
 * write or dry run since the first manifests were applied. So apply a Secret together with the
 * resource that uses it, or before the operator starts.
 *
 * <p>{@link ScenarioExtension} gives a scenario to a JUnit test; other callers use {@link #on} and
 * close it. One thread drives a scenario, and any number of scenarios may run side by side.
 */
public final class Scenario implements AutoCloseable {
  // Design: a step acts, waits and reports. Take apply(edited) as an example.
  //  1. GitOpsRepository sends the manifests as the chosen tool would.
  //  2. The operator, which Supervisor runs, reacts. Traffic records its requests, and Journal
  //     records the changes that the server stores. Both are needed: a refused or no-op write
  //     stores nothing, and a request does not show what it changed.
  //  3. SettleDetector waits until neither has recorded anything for the quiet time.
  //  4. FailureDetector and ActivityAnalyzer turn what both recorded since the previous step into
  //     an Activity: here one PATCH, one changed image, and a rollout of Deployment/web.

  private static final Duration QUIET_TIME_BETWEEN_SYNCS = Duration.ofMillis(100);

  /** A position past every write, so that no failed write is given time to be retried. */
  private static final int NO_WAIT_FOR_RETRIES = Integer.MAX_VALUE;

  /** Starts an operator. It is called again for each restart, and should keep no state. */
  @FunctionalInterface
  public interface Operator {
    /**
     * Starts a new instance, and returns a handle that stops it when closed.
     *
     * @param client the client that the operator must use, or its writes are not seen
     * @param namespace the only namespace that the operator should watch, and the client's default
     */
    AutoCloseable start(KubernetesClient client, String namespace) throws Exception;
  }

  /**
   * The operator was still working at the {@linkplain #timeLimit time limit}, or wrote one object
   * more than 50 times without settling.
   */
  public static final class NotSettledError extends AssertionError {
    private static final long serialVersionUID = 1;

    private final transient Activity activity;

    NotSettledError(String message, Activity activity) {
      super(message);
      this.activity = activity;
    }

    /** What happened in the step before it failed. */
    public Activity activity() {
      return activity;
    }
  }

  private final ControlPlane plane;
  private final KubernetesClient kitClient;
  private final Rest rest;
  private final Journal journal;
  private final Traffic traffic;
  private final GitOpsRepository repository;
  private final ActivityAnalyzer analyzer;
  private final FailureDetector failureDetector;
  private final ReadinessSimulator readiness;
  private final GarbageCollector collector;
  private final Supervisor supervisor;
  private final SettleDetector settleDetector;

  private Duration quietTime = Duration.ofMillis(500);
  private Duration timeLimit = Duration.ofSeconds(30);
  private GitOpsTool tool = GitOpsTool.FLUX_2;

  private int writesBeforeManifests;
  private int dryRunsBeforeManifests;
  private int writesReported;
  private int revisionsReported;
  private boolean closed;

  private Scenario(ControlPlane plane, boolean alone) {
    this.plane = plane;
    String namespace = alone ? "default" : plane.newNamespace();
    // An apply with an undeclared field gets a 500, which fabric8 would retry for 19 s.
    Config config = plane.config();
    config.setRequestRetryBackoffLimit(0);
    kitClient = new KubernetesClientBuilder().withConfig(config).build();
    rest = new Rest(kitClient);
    journal = new Journal(rest, name -> alone || name.equals(namespace));
    traffic = new Traffic(journal);
    repository = new GitOpsRepository(rest, journal, namespace, !alone);
    readiness = new ReadinessSimulator(rest, journal);
    collector = new GarbageCollector(rest, journal);
    supervisor = new Supervisor(plane, rest, journal, traffic, repository, readiness, collector);
    analyzer = new ActivityAnalyzer(rest, repository, readiness, collector);
    failureDetector = new FailureDetector(journal, traffic, repository);
    settleDetector = new SettleDetector(journal, traffic, repository, supervisor, readiness);
  }

  /** A scenario in a new namespace of the control plane. */
  public static Scenario on(ControlPlane plane) {
    return new Scenario(plane, false);
  }

  /**
   * A scenario on a {@linkplain ControlPlane#start private} control plane that nothing else uses
   * meanwhile. Objects stay in the namespaces that their manifests name, and the operator may watch
   * all namespaces. The scenario's namespace is that of the first manifests if they name just one,
   * and otherwise {@code default}.
   */
  public static Scenario alone(ControlPlane plane) {
    return new Scenario(plane, true);
  }

  /** The scenario's namespace. */
  public String namespace() {
    return repository.namespace();
  }

  /**
   * An administrator's client for the test itself. Its requests are not counted as the operator's
   * writes.
   */
  public KubernetesClient client() {
    return plane.client();
  }

  /**
   * See {@link ControlPlane#installCrds}. CRDs are shared by all scenarios, and stay installed
   * after this one is closed.
   */
  public Scenario installCrds(Path fileOrFolder) {
    plane.installCrds(fileOrFolder);
    return this;
  }

  /**
   * How long the operator must go without a write to count as settled; half a second by default.
   * Make it longer than any debounce, timer or call to another service whose effect the test should
   * see, because an operator that sleeps looks the same as one that is done.
   *
   * <p>A step waits longer by itself while the operator uses the CPU, waits for the server, or may
   * still retry a failed request.
   */
  public Scenario quietTime(Duration time) {
    quietTime = requirePositive(time);
    return this;
  }

  /**
   * How long the operator may take to act, and then to settle; 30 seconds by default.
   *
   * <p>A process has twice this time to start and read the user's objects.
   */
  public Scenario timeLimit(Duration time) {
    timeLimit = requirePositive(time);
    return this;
  }

  /**
   * Chooses the tool that {@link #apply} simulates. Otherwise it is the tool that synced last, and
   * at first Flux 2.
   */
  public Scenario applyWith(GitOpsTool tool) {
    this.tool = tool;
    return this;
  }

  /**
   * Runs operators that start from now on as this service account of the scenario's namespace, with
   * only its rights.
   *
   * <p>The account is created if it does not exist. The test must apply its roles and bindings.
   */
  public Scenario runAs(String serviceAccount) {
    supervisor.runAs(() -> new ProcessLauncher.ServiceAccount(namespace(), serviceAccount));
    return this;
  }

  /**
   * As {@link #runAs(String)}, for an account of any namespace. That becomes the default namespace
   * of a process, as it would in a pod.
   */
  public Scenario runAs(String namespace, String serviceAccount) {
    supervisor.runAs(() -> new ProcessLauncher.ServiceAccount(namespace, serviceAccount));
    return this;
  }

  /**
   * Makes workloads ready and completes Jobs from now on, as the cluster's controllers would, and
   * deletes objects whose owners are gone. Use {@link #hold} to leave some of them to the test.
   *
   * <p>A new or changed object gets its status once the operator pauses, or after three seconds if
   * it does not. This covers Deployments, StatefulSets, DaemonSets, ReplicaSets,
   * ReplicationControllers, Jobs, pods, volume claims, load balancers and Ingresses. A custom
   * resource gets no status, and no pods are created for a workload. A StatefulSet gets the volume
   * claims of its first ten pods.
   *
   * <p>A paused Deployment and a StatefulSet with a partition keep reporting their old pods. A
   * StatefulSet with the strategy {@code OnDelete} is reported as updated, although a real one
   * waits until its pods are deleted.
   */
  public Scenario readyWorkloads() {
    readiness.makeAllReady();
    collector.start();
    return this;
  }

  /**
   * Keeps these objects from becoming ready, so that a test can check what waits for them. From now
   * on, a new or changed workload stays at the start of its rollout, with its old pods, until
   * {@link #makeReady}. A Job runs until {@link #completeJob} or {@link #failJob}.
   *
   * <pre>{@code
   * scenario.hold("Job/migrate-*");
   * scenario.apply(edited).assertRollouts();    // nothing rolls while the Job runs
   * scenario.completeJob("migrate-*").assertRollouts("Deployment/web");
   * }</pre>
   *
   * @param objects a kind and a name in which {@code *} is any text
   */
  public Scenario hold(String objects) {
    readiness.hold(objects);
    return this;
  }

  /**
   * Does not count an exception of the reconciler as a {@linkplain Activity#failures failure} if
   * its class name or message contains a match of the pattern.
   */
  public Scenario ignoreExceptions(Pattern pattern) {
    failureDetector.ignoreExceptions(pattern);
    return this;
  }

  /**
   * For an operator whose work lies outside the cluster: writing no child object is then not a
   * {@linkplain Activity#failures failure}.
   */
  public Scenario expectNoChildren() {
    failureDetector.expectNoChildren();
    return this;
  }

  /**
   * Kills the operator's process once the server has stored this many more of its writes, not
   * counting Events. The operator never gets the reply to the last one. The step in which that
   * happens starts the process again, and continues.
   *
   * @throws IllegalStateException for an operator in this JVM; use {@link #startProcess}
   */
  public Scenario crashAfter(int writes) {
    if (writes < 1) {
      throw new IllegalArgumentException("Give at least one write, not " + writes + ".");
    }
    supervisor.crashAfter(writes);
    return this;
  }

  /**
   * Starts an operator. One that is already running is stopped first, so this also simulates an
   * upgrade: the new operator is not blamed for the old one's {@linkplain Activity#copiedStamps
   * copied stamps} and {@linkplain Activity#alterations alterations}.
   */
  public Activity startOperator(Operator operator) {
    supervisor.setOperator(operator);
    return startNewVersion();
  }

  /**
   * As {@link #startOperator(Operator)}, for a process in any language. It gets a {@code
   * KUBECONFIG} whose default namespace is the scenario's, with an administrator's rights unless
   * {@link #runAs} was called. Starting it needs {@code bash}.
   *
   * <p>The process inherits this JVM's environment, except for the {@code KUBERNETES_*} variables,
   * and is not sandboxed. Its requests are taken from the server's audit log, so its {@linkplain
   * Activity#writes writes} have no bodies. Its Leases are deleted before each restart, so that the
   * new leader need not wait for them to expire.
   *
   * @throws IllegalArgumentException if the command cannot be run
   */
  public Activity startProcess(List<String> command) {
    if (command.isEmpty()) {
      throw new IllegalArgumentException("The operator's command is empty.");
    }
    supervisor.setOperator(List.copyOf(command));
    return startNewVersion();
  }

  /** Starts a new instance of the operator, stopping the one that runs, if any. */
  public Activity restartOperator() {
    analyzer.operatorStarts(
        journal.revisions().stream().mapToLong(Revision::version).max().orElse(0));
    supervisor.restart(timeLimit);
    return settle();
  }

  /** Stops the operator, so that the test can make a change while it is down. */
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
   * values of the scenario's Secrets are masked, unless they are shorter than four characters.
   */
  public List<String> output() {
    return supervisor.output();
  }

  /**
   * What the server has forbidden the operator's processes so far, each once, such as {@code delete
   * deployments of apps in the namespace default}.
   *
   * @throws IllegalStateException for an operator in this JVM; use {@link #startProcess}
   */
  public List<String> forbidden() {
    return supervisor.forbidden();
  }

  /**
   * Commits the manifests of a file or folder, and syncs once. Each replaces any earlier manifest
   * of the same kind and name, which is how a test edits an object; nothing is pruned. CRDs among
   * them are installed.
   *
   * <p>Objects are moved to the scenario's namespace, unless the scenario runs {@link #alone}.
   * Fields that name a namespace, such as the subjects of a RoleBinding, are not rewritten.
   *
   * @throws IllegalArgumentException if a manifest is malformed, or if manifests that would be
   *     moved name more than one namespace
   */
  public Activity apply(Path fileOrFolder) {
    return commit(Manifests.read(fileOrFolder), fileOrFolder.toAbsolutePath().toString());
  }

  /** As {@link #apply(Path)}, for manifests given as text. */
  public Activity applyYaml(String manifests) {
    return commit(Manifests.parse(manifests), "The text");
  }

  /**
   * Commits new values for a Secret or ConfigMap among the manifests. Each value changes only
   * slightly, so that it is likely to stay valid. A word or number gets another last character,
   * {@code true} and {@code false} swap, and anything else, such as a certificate, gains a line
   * break.
   *
   * @param input such as {@code Secret/tls}
   * @param keys the keys to change; none for all of them
   * @throws IllegalArgumentException if there is no such manifest or key
   */
  public Activity rotate(String input, String... keys) {
    List<Map<String, Object>> manifests = repository.copiesOf(input);
    manifests.forEach(manifest -> Rotation.rotate(manifest, List.of(keys)));
    return commit(manifests, input);
  }

  /**
   * Removes manifests, and deletes their objects in this order. From now on, objects whose owners
   * are gone are collected.
   *
   * @param objects kinds and names, such as {@code Site/blog}
   * @throws IllegalArgumentException if there is no such manifest
   */
  public Activity delete(String... objects) {
    repository.delete(List.of(objects));
    collector.start();
    return settle();
  }

  /**
   * Gives one workload, pod, claim or load balancer the status that it has when it is ready.
   *
   * @param object such as {@code Deployment/web}; {@code *} is any text
   * @throws IllegalArgumentException if there is no such object
   */
  public Activity makeReady(String object) {
    return play(object, PlayedStatus.Stage.READY);
  }

  /**
   * Gives one workload the status that it has when its new pods never become ready, so a Deployment
   * exceeds its progress deadline. If it is not rolling, its current pods fail. It stays stuck
   * through later changes, until {@link #makeReady}.
   *
   * @throws IllegalArgumentException if there is no such object
   */
  public Activity makeStuck(String object) {
    return play(object, PlayedStatus.Stage.STUCK);
  }

  /**
   * Lets a running Job succeed. In its name, {@code *} is any text.
   *
   * @throws IllegalArgumentException if no such Job is running
   */
  public Activity completeJob(String name) {
    return play("Job/" + name.replaceFirst("^Job/", ""), PlayedStatus.Stage.READY);
  }

  /** As {@link #completeJob}, but the Job fails, having used up its retries. */
  public Activity failJob(String name) {
    return play("Job/" + name.replaceFirst("^Job/", ""), PlayedStatus.Stage.STUCK);
  }

  /**
   * Syncs the unchanged manifests the given number of times, with the tools taking turns, and then
   * restarts the operator. The restart matters because an operator that reconciles only new
   * generations sees changed labels only when it starts.
   */
  public Activity churn(int syncs, GitOpsTool... tools) {
    supervisor.requireOperator();
    runSyncs(syncs, tools);
    awaitSettled(quietTime, NO_WAIT_FOR_RETRIES);
    return restartOperator();
  }

  /** As {@link #churn}, without the restart. */
  public Activity sync(int syncs, GitOpsTool... tools) {
    supervisor.requireOperator();
    runSyncs(syncs, tools);
    return settle();
  }

  /**
   * Creates an error for the caller to throw, with this message and the last lines that the
   * operator's process has printed.
   */
  public AssertionError failure(String message) {
    return supervisor.failure(message);
  }

  /** Waits for the operator to settle, after the test has changed something by itself. */
  public Activity settle() {
    if (supervisor.instance() != null && !repository.isEmpty()) {
      requireSignOfLife();
    }
    awaitSettled(supervisor.instance() == null ? Duration.ZERO : quietTime, writesReported);
    return takeActivity();
  }

  /** Stops the operator, and deletes what the scenario created, without waiting for finalizers. */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    try (kitClient) {
      supervisor.close();
      Wait.until(timeLimit, journal::isCurrent);
      journal.revisions().stream()
          .filter(revision -> revision.before() == null)
          .map(Revision::target)
          // CRDs are shared with other scenarios. A namespace would stay Terminating, since no
          // namespace controller runs by default.
          .filter(
              target ->
                  !Set.of("customresourcedefinitions", "namespaces")
                      .contains(target.address().plural()))
          .distinct()
          .forEach(target -> rest.purge(target.path()));
    }
  }

  private Activity play(String objects, PlayedStatus.Stage stage) {
    Wait.until(timeLimit, journal::isCurrent);
    readiness.play(objects, stage);
    return settle();
  }

  private Activity startNewVersion() {
    analyzer.forgetEarlierFaults();
    return restartOperator();
  }

  private Activity commit(List<Map<String, Object>> objects, String source) {
    List<Map<String, Object>> nonCrds =
        objects.stream().filter(object -> !Crds.isCrd(object)).toList();
    if (nonCrds.isEmpty()) {
      throw new IllegalArgumentException(source + " holds no object to apply.");
    }
    objects.stream().filter(Crds::isCrd).forEach(plane::installCrd);
    if (repository.isEmpty()) {
      writesBeforeManifests = traffic.writes().size();
      dryRunsBeforeManifests = traffic.dryRuns();
    }
    repository.commit(nonCrds, tool);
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
      awaitSettled(QUIET_TIME_BETWEEN_SYNCS, NO_WAIT_FOR_RETRIES);
    }
  }

  /**
   * Waits until the current instance has sent a request, and the operator has made a successful
   * write or dry run since the first manifests were applied. Otherwise one that does nothing would
   * pass as quiet.
   */
  private void requireSignOfLife() {
    BooleanSupplier wrote =
        () ->
            traffic.dryRuns() > dryRunsBeforeManifests
                || traffic.writes().stream()
                    .skip(writesBeforeManifests)
                    .anyMatch(Traffic.Write::isProgress);
    if (!Wait.until(
        timeLimit,
        () -> supervisor.supervise() || (wrote.getAsBoolean() && traffic.hasConnected()))) {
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
                  takeActivity()));
    }
  }

  private void awaitSettled(Duration quiet, int retriesFrom) {
    Optional<String> failure = settleDetector.awaitSettled(quiet, timeLimit, retriesFrom);
    if (failure.isPresent()) {
      Activity activity = takeActivity();
      throw new NotSettledError(
          String.valueOf(
              supervisor
                  .failure("The operator did not settle: " + failure.get() + ".\n" + activity)
                  .getMessage()),
          activity);
    }
  }

  private Activity takeActivity() {
    List<Revision> revisions = journal.since(revisionsReported);
    List<Traffic.Write> writes = traffic.writes().stream().skip(writesReported).toList();
    revisionsReported += revisions.size();
    writesReported += writes.size();
    List<String> stepFailures = failureDetector.failuresAfterStep(writes, supervisor.runsProcess());
    var exception = failureDetector.exceptionAfterStep(revisions, supervisor.throwDetector());
    return analyzer.analyzeStep(
        writes,
        revisions,
        supervisor.instance() == null || repository.isEmpty()
            ? List::of
            : () -> Stream.concat(stepFailures.stream(), exception.get().stream()).toList());
  }

  private static Duration requirePositive(Duration time) {
    if (time.isNegative() || time.isZero()) {
      throw new IllegalArgumentException("The time must be positive, but is " + time + ".");
    }
    return time;
  }
}

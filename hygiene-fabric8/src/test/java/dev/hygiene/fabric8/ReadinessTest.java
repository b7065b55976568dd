package dev.hygiene.fabric8;

import static dev.hygiene.fabric8.ChildOption.after;
import static dev.hygiene.fabric8.ChildOption.readyWhen;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whether a child is ready, and the owner's condition that says so. */
class ReadinessTest extends WithPods {
  private static final String WITH_CONDITIONS = Fixtures.newApi();
  private static final String WITHOUT_STATUS = Fixtures.newApi();

  static {
    PLANE.installCrd(
        Fixtures.gadgetCrd(
            WITH_CONDITIONS,
            SCHEMALESS,
            "{type: object, default: {phase: New}, x-kubernetes-preserve-unknown-fields: true, properties: {conditions: {type: array, items: %s}}}"
                .formatted(SCHEMALESS)));
    GenericKubernetesResource crd =
        (GenericKubernetesResource) Fixtures.gadgetCrd(WITHOUT_STATUS, SCHEMALESS, null);
    Trees.map(crd.get("spec", "versions", 0, "schema", "openAPIV3Schema", "properties"))
        .remove("status");
    PLANE.installCrd(crd);
  }

  private HasMetadata specimen(String name) {
    String daemons = Fixtures.workload("", "");
    return switch (name) {
      case "Deployment" -> a.deployment();
      case "StatefulSet" -> a.of(StatefulSet.class, Fixtures.workload("replicas: 2,", ""));
      case "partitioned" ->
          a.of(
              StatefulSet.class,
              Fixtures.workload(
                  "replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}},", ""));
      case "OnDelete" ->
          a.of(StatefulSet.class, Fixtures.workload("updateStrategy: {type: OnDelete},", ""));
      case "DaemonSet" -> a.of(DaemonSet.class, daemons);
      case "ReplicaSet" -> a.of(ReplicaSet.class, daemons);
      case "Job" -> job("image: app");
      case "Pod" ->
          a.of(Pod.class, "{metadata: {name: p}, spec: {containers: [{name: app, image: app}]}}");
      case "claim" -> claim();
      case "Service" -> service();
      case "LoadBalancer" ->
          service()
              .edit()
              .editSpec()
              .withType("LoadBalancer")
              .withAllocateLoadBalancerNodePorts(false)
              .endSpec()
              .build();
      case "conditions" -> a.gadget(WITH_CONDITIONS, "{replicas: 2}");
      case "schemaless" -> named("inner", a.gadget(API, "{}"));
      case "no status" -> a.gadget(WITHOUT_STATUS, "{}");
      default -> throw new IllegalArgumentException(name);
    };
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      Deployment   | Progressing | not been seen |
      Deployment   | Progressing | not ready     | observedGeneration: 1, replicas: 1, updatedReplicas: 1
      Deployment   | Progressing | rolling out   | observedGeneration: 1, replicas: 2, updatedReplicas: 1, readyReplicas: 2, availableReplicas: 2
      Deployment   | Stuck       | deadline      | observedGeneration: 1, conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}]
      Deployment   | Stuck       | FailedCreate  | observedGeneration: 1, conditions: [{type: ReplicaFailure, status: 'True', reason: FailedCreate}]
      Deployment   | Ready       |               | observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1
      StatefulSet  | Progressing | rolling out   | observedGeneration: 1, replicas: 2, updatedReplicas: 1, readyReplicas: 2
      StatefulSet  | Ready       |               | observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2
      partitioned  | Ready       |               | observedGeneration: 1, replicas: 2, updatedReplicas: 1, readyReplicas: 2
      OnDelete     | Waiting     | OnDelete      | observedGeneration: 1, replicas: 1, readyReplicas: 1
      DaemonSet    | Progressing | not ready     | observedGeneration: 1, desiredNumberScheduled: 2, currentNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 1
      DaemonSet    | Ready       |               | observedGeneration: 1, desiredNumberScheduled: 2, currentNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 2
      ReplicaSet   | Ready       |               | observedGeneration: 1, replicas: 1, readyReplicas: 1, availableReplicas: 1
      Job          | Progressing | not completed | active: 1, startTime: '2020-01-01T00:00:00Z'
      Pod          | Stuck       | CrashLoop     | containerStatuses: [{name: app, state: {waiting: {reason: CrashLoopBackOff}}}]
      Pod          | Stuck       | has failed    | phase: Failed
      Pod          | Ready       |               | conditions: [{type: Ready, status: 'True'}]
      claim        | Progressing | not bound     |
      claim        | Ready       |               | phase: Bound
      Service      | Ready       |               |
      LoadBalancer | Progressing | no external   |
      LoadBalancer | Ready       |               | loadBalancer: {ingress: [{ip: 192.0.2.1}]}
      no status    | Ready       |               |
      schemaless   | Progressing | not reported  |
      schemaless   | Ready       |               | phase: Up
      conditions   | Progressing | not reported  |
      conditions   | Progressing | not reported  | phase: Starting
      conditions   | Ready       |               | observedGeneration: 1
      conditions   | Ready       |               | conditions: [{type: Ready, status: 'True'}]
      conditions   | Progressing | (Starting)    | conditions: [{type: Ready, status: Unknown, reason: Starting}, {type: Available, status: 'True'}]
      conditions   | Progressing | not been seen | observedGeneration: 0, conditions: [{type: Ready, status: 'True'}]
      conditions   | Progressing | not been seen | conditions: [{type: Ready, status: 'True', observedGeneration: 0}]
      conditions   | Progressing | Reconciling   | conditions: [{type: Ready, status: 'True'}, {type: Reconciling, status: 'True'}]
      conditions   | Ready       |               | replicas: 2, updatedReplicas: 2, conditions: [{type: Ready, status: 'True'}]
      conditions   | Stuck       | Stalled        | conditions: [{type: Stalled, status: 'True'}]
      conditions   | Progressing | rolling out   | replicas: 2, updatedReplicas: 1, readyReplicas: 2, conditions: [{type: Available, status: 'True'}]
      """)
  void aChildIsJudgedByItsStatus(String name, String reason, String message, String status) {
    HasMetadata child = specimen(name);
    reconcile(child);
    if (status != null) {
      patchStatusAs("controller", child, "{" + status + "}");
    }

    Condition ready = reconcile(child).ready();

    assertThat(ready.getReason()).as(ready.getMessage()).isEqualTo(reason);
    assertThat(ready.getStatus()).isEqualTo(reason.equals("Ready") ? "True" : "False");
    assertThat(ready.getMessage()).contains(message == null ? "" : message);
  }

  @Test
  void theStatusFromBeforeOurWriteIsNotBelievedEvenIfItNamesNoGeneration() {
    List<Duration> requeues = new ArrayList<>();
    Hygiene operator = operator().requeue((object, delay) -> requeues.add(delay)).build();
    reconcile(operator, a.gadget(WITH_CONDITIONS, "{size: 1}"));
    patchStatusAs(
        "controller",
        a.gadget(WITH_CONDITIONS, "{}"),
        "{conditions: [{type: Ready, status: 'True'}]}");

    assertThat(reconcile(operator, a.gadget(WITH_CONDITIONS, "{size: 2}")).ready().getStatus())
        .isEqualTo("False");
    assertThat(requeues).isNotEmpty();
  }

  @Test
  void aKindWithoutARuleIsReadyUnlessItsStatusNamesAnEarlierGeneration() {
    IntFunction<PodDisruptionBudget> budget =
        pods ->
            a.of(
                PodDisruptionBudget.class,
                "{metadata: {name: web}, spec: {minAvailable: %d}}".formatted(pods));
    assertThat(reconcile(budget.apply(1)).ready().getStatus()).isEqualTo("True");
    patchStatusAs("controller", budget.apply(1), "{observedGeneration: 1}");

    assertThat(reconcile(budget.apply(2)).ready().getMessage()).contains("not been seen");
    patchStatusAs("controller", budget.apply(2), "{observedGeneration: 2}");
    assertThat(reconcile(budget.apply(2)).ready().getStatus()).isEqualTo("True");
  }

  @Test
  void anAuthorsRuleTakesThePlaceOfTheKindsAndMayThrowWhileTheStatusIsMissing() {
    var database = named("inner", a.gadget(API, "{}"));
    Children children =
        Children.of()
            .add(
                database,
                readyWhen(
                    GenericKubernetesResource.class,
                    stored -> stored.<String>get("status", "phase").equals("Up")))
            .add(service(), after(database));

    assertThat(reconcile(hygiene, children).ready().getMessage())
        .contains("threw NullPointerException");
    patchStatusAs("controller", database, "{phase: Up, observedGeneration: 0}");
    assertThat(outcomes(reconcile(hygiene, children))).endsWith(Outcome.HELD_BACK);
    patchStatusAs("controller", database, "{observedGeneration: 1}");
    assertThat(reconcile(hygiene, children).ready().getStatus()).isEqualTo("True");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Children.of().add(service(), readyWhen(Job.class, job -> true)));
  }

  @Test
  void aCacheThatStripsTheStatusDoesNotKeepAChildUnready() {
    reconcile(a.deployment());
    setRolloutStatus(a.deployment(), true);
    var cache = new LaggingCache<>(admin, namespace, Deployment.class);
    cache.catchUp().get(0).setStatus(null);

    assertThat(reconcile(operator().cache(cache).build(), a.deployment()).ready().getStatus())
        .isEqualTo("True");
  }

  @Test
  void theMessageNamesAMissingInputAndAMissingKey() {
    Job job = job("image: app, " + READS_CONFIG);
    createAs("user", a.secret("stringData: {other: hunter2}"));

    Condition ready = reconcile(a.deployment(READS_LOGIN), job).ready();

    assertThat(ready.getReason()).isEqualTo("Missing");
    assertThat(ready.getMessage())
        .contains(
            "web needs the key \"used\" of Secret login",
            "migrate needs ConfigMap config",
            "Create it.")
        .doesNotContain("hunter2");
  }

  @Test
  void theMessageDoesNotAskTheUserToCreateAChildThatOnlyWaits() {
    Children children =
        Children.of(a.deployment(READS_CONFIG)).add(a.config("{k: v}"), ChildOption.held("later"));

    Condition ready = reconcile(hygiene, children).ready();

    assertThat(ready.getReason()).isEqualTo("Waiting");
    assertThat(ready.getMessage()).contains("whose write waits").doesNotContain("Create it");
  }

  @Test
  void theMessageNamesAPausedRollAndHowToEndThePause() {
    reconcile(a.deployment());
    setRolloutStatus(a.deployment(), true);
    pauseRestarts(true);

    Condition ready = reconcile(Fixtures.withImage(a.deployment(), "app:2")).ready();

    assertThat(ready.getReason()).isEqualTo("Waiting");
    assertThat(ready.getMessage()).contains("paused", RestartHash.PAUSE_ANNOTATION);
  }

  @Test
  void theConditionIsForTheOwnersGenerationAndStaysTheSameWhileNothingChanges() {
    editOwner();
    Job job = job("image: app");
    Condition first = reconcile(a.deployment(), job).ready();
    hygiene.applyStatus(live(owner), first);
    advanceClock(Duration.ofHours(1));

    Condition later = reconcile(restarted(), job, a.deployment()).ready();

    assertThat(first.getObservedGeneration()).isEqualTo(2);
    assertThat(later).isEqualTo(first);
    complete(job);
    setRolloutStatus(a.deployment(), true);
    assertThat(reconcile(a.deployment(), job).ready().getLastTransitionTime())
        .isGreaterThan(first.getLastTransitionTime());
  }

  @Test
  void aPassThatThrowsGivesAConditionToo() {
    Throwable refused = catchThrowable(() -> reconcile(invalidConfig(), service()));
    Throwable down;
    try (KubernetesClient failing =
        clientThatFails(request -> request.uri().getPath().contains("/services/"))) {
      down = catchThrowable(() -> reconcile(Hygiene.create(failing, MANAGER), service()));
    }
    Throwable listedTwice = catchThrowable(() -> reconcile(service(), service()));

    assertThat(
            Stream.of(
                    new RuntimeException(refused),
                    down,
                    listedTwice,
                    catchThrowable(() -> URI.create("https://app:hunter2 @db")))
                .map(error -> Conditions.failed(owner, error)))
        .allMatch(
            ready -> ready.getStatus().equals("False") && ready.getLastTransitionTime() != null)
        .extracting(ready -> ready.getReason() + ": " + ready.getMessage())
        .satisfiesExactly(
            text -> assertThat(text).contains("Refused", "broken", "not a key"),
            text -> assertThat(text).contains("Failed", "Service", "503"),
            text -> assertThat(text).contains("Refused", "listed twice"),
            text ->
                assertThat(text)
                    .contains("Failed", "URISyntaxException")
                    .doesNotContain("hunter2"));
  }
}

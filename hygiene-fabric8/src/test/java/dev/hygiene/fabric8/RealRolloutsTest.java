package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs the real workload controllers, and counts rolls by the ReplicaSets and ControllerRevisions
 * that they create.
 */
class RealRolloutsTest extends OnRealServer {
  private static final String OLD_HASH = "example.com/config-hash";

  /**
   * A separate control plane, because its controllers would update the objects of all other tests.
   */
  private static ControlPlane withControllers;

  enum Kind {
    DEPLOYMENT(Deployment.class),
    STATEFUL_SET(StatefulSet.class),
    DAEMON_SET(DaemonSet.class);

    final Class<? extends HasMetadata> type;

    Kind(Class<? extends HasMetadata> type) {
      this.type = type;
    }
  }

  RealRolloutsTest() {
    super(withControllers);
  }

  @BeforeAll
  static void startControllers() {
    withControllers = ControlPlane.start();
    withControllers.startControllers();
  }

  @AfterAll
  static void stopControllers() {
    withControllers.close();
  }

  /**
   * A workload with an extra field in its spec, and these labels and annotations on its pod
   * template.
   */
  private GenericKubernetesResource workload(
      Kind kind, String setting, Map<String, String> labels, Map<String, String> annotations) {
    var workload =
        a.generic(
            Fixtures.workload(
                setting + (kind == Kind.STATEFUL_SET ? "serviceName: web," : ""),
                "resources: {limits: {cpu: 1000m}}"));
    workload.setApiVersion("apps/v1");
    workload.setKind(kind.type.getSimpleName());
    Map<String, Object> metadata = workload.get("spec", "template", "metadata");
    Trees.open(metadata, "labels").putAll(labels);
    annotations.forEach(
        Trees.open(metadata, annotations.isEmpty() ? "labels" : "annotations")::put);
    return workload;
  }

  private GenericKubernetesResource workload(Kind kind) {
    return workload(kind, "", Map.of(), Map.of());
  }

  /**
   * The workload as an earlier version of the operator left it, with a GitOps label and a custom
   * hash annotation.
   */
  private GenericKubernetesResource legacy(Kind kind) {
    return workload(kind, "", Map.of(Fixtures.STAMP, "old"), Map.of(OLD_HASH, "123"));
  }

  private Hygiene upgraded() {
    return operator()
        .filter(MetadataFilter.gitOps().ignoreAnnotations(OLD_HASH))
        .adoptFrom("old-operator")
        .build();
  }

  private RestartHash.Builder hash(String data) {
    return RestartHash.builder().add("config", a.config(data));
  }

  private void reconcile(Hygiene operator, GenericKubernetesResource workload, String data) {
    operator.apply(a.config(data));
    operator.apply(workload, null, hash(data).build());
  }

  private int revisions(Kind kind) {
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(50))
        .until(
            () -> {
              var live = live(workload(kind));
              return live.get("status", "observedGeneration") instanceof Number seen
                  && seen.longValue() == live.getMetadata().getGeneration();
            });
    return admin.apps().replicaSets().inNamespace(namespace).list().getItems().size()
        + admin.apps().controllerRevisions().inNamespace(namespace).list().getItems().size();
  }

  @ParameterizedTest
  @EnumSource
  void aHundredSyncsAndScalingRollNothingAndARealChangeRollsOnce(Kind kind) {
    reconcile(hygiene, workload(kind), "{a: b}");
    assertThat(revisions(kind)).isEqualTo(1);

    var writes =
        writtenBy(
            () ->
                IntStream.range(0, 100)
                    .forEach(
                        sync ->
                            reconcile(
                                sync % 25 == 0 ? restarted() : hygiene,
                                workload(kind, "", Map.of(Fixtures.STAMP, "c" + sync), Map.of()),
                                "{a: b}")));
    assertThat(writes).isEmpty();
    var scaled =
        workload(
            kind,
            kind == Kind.DAEMON_SET ? "minReadySeconds: 3," : "replicas: 3,",
            Map.of(Fixtures.STAMP, "last"),
            Map.of());
    assertThat(writtenBy(() -> reconcile(hygiene, scaled, "{a: b}"))).isNotEmpty();
    assertThat(revisions(kind)).isEqualTo(1);

    reconcile(hygiene, scaled, "{a: c}");
    reconcile(restarted(), scaled, "{a: c}");
    assertThat(revisions(kind)).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "DEPLOYMENT,true",
    "DEPLOYMENT,false",
    "STATEFUL_SET,true",
    "STATEFUL_SET,false",
    "DAEMON_SET,true"
  })
  void adoptionRollsNothingAndTheFirstRealChangeRollsOnce(Kind kind, boolean created) {
    createAs("old-operator", a.config("{a: b}"));
    var before = created ? createAs("old-operator", legacy(kind)) : applyAs(MANAGER, legacy(kind));
    assertThat(revisions(kind)).isEqualTo(1);

    reconcile(upgraded(), workload(kind), "{a: b}");
    assertThat(writtenBy(() -> reconcile(upgraded(), workload(kind), "{a: b}"))).isEmpty();
    assertThat(revisions(kind)).isEqualTo(1);
    assertThat(live(before).<Object>get("spec", "template"))
        .isEqualTo(before.get("spec", "template"));

    reconcile(upgraded(), workload(kind), "{a: c}");
    assertThat(revisions(kind)).isEqualTo(2);
    assertThat(live(before).<Object>get("spec", "template").toString())
        .doesNotContain(OLD_HASH, Fixtures.STAMP);
  }

  @ParameterizedTest
  @EnumSource
  void anEditThatArrivesTogetherWithAdoptionRollsOnce(Kind kind) {
    createAs("old-operator", a.config("{a: b}"));
    createAs("old-operator", legacy(kind));
    assertThat(revisions(kind)).isEqualTo(1);

    reconcile(upgraded(), workload(kind), "{a: c}");
    reconcile(upgraded(), workload(kind), "{a: c}");

    assertThat(revisions(kind)).isEqualTo(2);
    assertThat(listener.restarts)
        .extracting(RestartDecision::reasons)
        .containsExactly(List.of("ConfigMap config changed"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void beingKilledBetweenTheConfigMapAndTheWorkloadStillRollsOnce(boolean duringAdoption) {
    Kind kind = Kind.DEPLOYMENT;
    if (duringAdoption) {
      createAs("old-operator", a.config("{a: b}"));
      createAs("old-operator", legacy(kind));
    } else {
      reconcile(upgraded(), workload(kind), "{a: b}");
    }
    assertThat(revisions(kind)).isEqualTo(1);
    Hygiene killed = upgraded();
    killed.recordBaseline(live(workload(kind)), hash("{a: c}").build());
    killed.apply(a.config("{a: c}"));
    assertThat(revisions(kind)).isEqualTo(1);

    for (int start = 0; start < 2; start++) {
      Hygiene next = upgraded();
      var workload = live(workload(kind));
      assertThat(sentBy(() -> next.recordBaseline(workload, hash("{a: c}").build()))).isEmpty();
      reconcile(next, workload(kind), "{a: c}");
    }
    assertThat(revisions(kind)).isEqualTo(2);
  }

  @ParameterizedTest
  @EnumSource
  void nothingRollsWhilePausedAndLiftingThePauseRollsOnce(Kind kind) {
    createAs("old-operator", a.config("{a: b}"));
    createAs("old-operator", legacy(kind));
    assertThat(revisions(kind)).isEqualTo(1);
    var primary = a.ownerWithPause(true);
    var edited = workload(kind, "minReadySeconds: 3,", Map.of("team", "a"), Map.of());

    for (String data : List.of("{a: c}", "{a: d}")) {
      Hygiene operator = upgraded();
      operator.apply(a.config(data));
      assertThat(
              operator
                  .apply(edited, null, hash(data).pausedBy(primary).build())
                  .restart()
                  .reasons())
          .hasSize(2);
    }
    assertThat(revisions(kind)).isEqualTo(1);

    reconcile(upgraded(), edited, "{a: d}");
    assertThat(revisions(kind)).isEqualTo(2);
  }

  @Test
  void twoOperatorReplicasApplyingTheSameChangeAtOnceRollOnlyOnce() throws Exception {
    Kind kind = Kind.DEPLOYMENT;
    reconcile(hygiene, workload(kind), "{a: b}");
    assertThat(revisions(kind)).isEqualTo(1);
    var cached = live(workload(kind));

    Threads.together(
        2, replica -> restarted().apply(workload(kind), cached, hash("{a: c}").build()));

    assertThat(revisions(kind)).isEqualTo(2);
    assertThat(listener.restarts).hasSize(1);
  }

  @Test
  void aRecreatedStatefulSetKeepsItsPodsAndClaims() {
    applyAs("admin", a.of(ServiceAccount.class, "metadata: {name: default}"));
    ConfigMap owner = createAs("user", a.config("{}"));
    Hygiene recreating = operator().recreateIfImmutable(StatefulSet.class::isInstance).build();
    // If the recreation built the pod template from desired, it would lose this label and gain a
    // restart hash, and the pods would roll.
    StatefulSet old = WithOwner.controlledBy(owner, a.statefulSet("1Gi"));
    old.getSpec().getTemplate().getMetadata().getLabels().put(Fixtures.STAMP, "old");
    String uid = applyAs(MANAGER, old).getMetadata().getUid();
    var pod = admin.pods().inNamespace(namespace).withName("web-0");
    var claim = admin.persistentVolumeClaims().inNamespace(namespace).withName("data-web-0");
    await().atMost(Duration.ofMinutes(1)).until(() -> pod.get() != null);
    List<String> before =
        List.of(pod.get().getMetadata().getUid(), claim.get().getMetadata().getUid());
    StatefulSet larger = a.statefulSet("1Gi");
    larger
        .getSpec()
        .setVolumeClaimTemplates(a.statefulSet("2Gi").getSpec().getVolumeClaimTemplates());

    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                recreating.applyChildren(owner, List.of(larger)).of(larger).outcome()
                    == Outcome.CREATED);

    String successor = live(larger).getMetadata().getUid();
    await().atMost(Duration.ofMinutes(1)).until(() -> pod.get().hasOwnerReferenceFor(successor));
    assertThat(successor).isNotEqualTo(uid);
    assertThat(List.of(pod.get().getMetadata().getUid(), claim.get().getMetadata().getUid()))
        .isEqualTo(before);
    assertThat(revisions(Kind.STATEFUL_SET)).isEqualTo(1);
    assertThat(writtenBy(() -> restarted().applyChildren(live(owner), List.of(larger)))).isEmpty();
  }

  @Test
  void childrenSurviveWhenTheOwnerIsDeletedWithTheOrphanPolicyDuringReconciles() {
    ConfigMap owner = createAs("user", a.config("{}"));
    List<Secret> children =
        IntStream.range(0, 10)
            .mapToObj(number -> a.of(Secret.class, "metadata: {name: child-%d}".formatted(number)))
            .toList();
    hygiene.applyChildren(owner, children);
    ConfigMap cached = live(owner);

    admin.resource(owner).withPropagationPolicy(DeletionPropagation.ORPHAN).delete();
    Awaitility.await()
        .pollInterval(Duration.ofMillis(1))
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              boolean gone = live(owner) == null;
              hygiene.applyChildren(cached, children);
              return gone;
            });

    assertThat(children)
        .map(this::live)
        .allMatch(child -> child != null && child.getMetadata().getOwnerReferences().isEmpty());
  }
}

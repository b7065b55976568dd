package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * When the workload object does not show which inputs its pods have read, the library lists the
 * pods and decides by their start times.
 */
class AskingThePodsTest extends WithPods {
  private final Deployment web = a.deployment(READS_CONFIG);
  private final Deployment reader = a.deployment(READS_LOGIN);

  /** How a container starts again without a roll, and so reads the current inputs. */
  enum Start {
    NONE,
    EVICTION,
    CRASH,
    CRASH_OF_A_SIDECAR
  }

  private ChildrenResult reconcileWithConfig(Hygiene operator, String value) {
    return reconcile(operator, web, a.config("{k: %s}".formatted(value)));
  }

  private void simulate(Start start, Pod pod) {
    switch (start) {
      case NONE -> {}
      case EVICTION -> {
        delete(pod);
        startPod(web, "next");
      }
      case CRASH -> startContainer(pod, "app");
      case CRASH_OF_A_SIDECAR -> startContainer(pod, "sidecar");
    }
  }

  @ParameterizedTest
  @CsvSource({"NONE,false", "EVICTION,true", "CRASH,true", "CRASH_OF_A_SIDECAR,false"})
  void anEditRevertedDuringAPauseRollsOnlyIfAContainerHasReadIt(Start start, boolean rolls) {
    web.getSpec()
        .getTemplate()
        .getSpec()
        .getContainers()
        .add(new ContainerBuilder().withName("sidecar").withImage("proxy").build());
    reconcileWithConfig(hygiene, "a");
    Pod pod = startPod(web, "first");
    awaitNextSecond();
    pauseRestarts(true);
    reconcileWithConfig(hygiene, "b");
    simulate(start, pod);
    Hygiene next = restarted();

    assertThat(podListRequests(sentBy(() -> reconcileWithConfig(next, "a")))).hasSize(1);
    assertThat(podListRequests(sentBy(() -> reconcileWithConfig(next, "a")))).isEmpty();
    pauseRestarts(false);
    assertThat(rolls(() -> reconcileWithConfig(restarted(), "a"))).isEqualTo(rolls);
    assertThat(writtenBy(() -> reconcileWithConfig(restarted(), "a"))).isEmpty();
  }

  @Test
  void aSecretEditRevertedWhileTheOperatorIsDownRollsIfAContainerHasReadIt() {
    Secret login = createAs("user", a.secret("stringData: {used: a}"));
    reconcile(reader);
    Pod pod = startPod(reader, "first");
    awaitNextSecond();
    pauseRestarts(true);
    patchAs("user", login, "stringData: {used: b}");
    reconcile(reader);
    startContainer(pod, "app");
    patchAs("user", login, "stringData: {used: a}");
    pauseRestarts(false);

    assertThat(rolls(() -> reconcile(restarted(), reader))).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"NONE,true", "EVICTION,false"})
  void unpausingDoesNotRollIfEveryPodHasStartedSinceTheEdit(Start start, boolean rolls) {
    reconcileWithConfig(hygiene, "a");
    Pod pod = startPod(web, "first");
    pauseRestarts(true);
    now.set(Instant.now());
    reconcileWithConfig(hygiene, "b");
    awaitNextSecond();
    simulate(start, pod);
    pauseRestarts(false);

    assertThat(rolls(() -> reconcileWithConfig(restarted(), "b"))).isEqualTo(rolls);
    assertThat(writtenBy(() -> reconcileWithConfig(restarted(), "b"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"NONE,by-hand,false", "CRASH,by-hand,true", "NONE,null,false", "CRASH,null,true"})
  void revertingAManualConfigEditRollsOnlyIfAContainerHasReadIt(
      Start start, String value, boolean rolls) {
    reconcileWithConfig(hygiene, "a");
    awaitNextSecond();
    Pod pod = startPod(web, "first");
    awaitNextSecond();
    setRolloutStatus(web, true);
    reconcileWithConfig(hygiene, "a");
    patchAs("kubectl-edit", a.config("{}"), "data: {k: %s}".formatted(value));
    simulate(start, pod);

    assertThat(rolls(() -> reconcileWithConfig(hygiene, "a"))).isEqualTo(rolls);
    assertThat(sentBy(() -> reconcileWithConfig(hygiene, "a")))
        .noneMatch(RequestLog.Request::isWrite)
        .noneMatch(request -> request.path().endsWith("/pods"));
  }

  /** The first write leaves no timestamp, and the second moves that of the edit. */
  @ParameterizedTest
  @CsvSource({"other,data: {theirs: null}", "kubectl-edit,metadata: {labels: {debug: x}}"})
  void aLaterWriteDoesNotHideThatAContainerHasReadAManualEdit(String manager, String later) {
    ConfigMap config = a.config("{k: a}");
    Runnable pass =
        () ->
            hygiene.applyChildren(
                owner,
                List.of(web, config),
                (workload, hash) ->
                    hash.leaveOut("ConfigMap/" + config.getMetadata().getName(), "theirs"));
    pass.run();
    patchAs("other", config, "data: {theirs: x}");
    Pod pod = startPod(web, "first");
    awaitNextSecond();
    setRolloutStatus(web, true);
    pass.run();
    patchAs("kubectl-edit", config, "data: {k: by-hand}");
    startContainer(pod, "app");
    awaitNextSecond();
    patchAs(manager, config, later);

    assertThat(rolls(pass)).isTrue();
    assertThat(writtenBy(pass)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "NONE,by-hand,false,false",
    "CRASH,by-hand,false,true",
    "CRASH,null,false,true",
    "NONE,by-hand,true,false",
    "CRASH,by-hand,true,true"
  })
  void dyingRightAfterTheRepairOfAManualEditLosesNoRoll(
      Start start, String value, boolean asDependents, boolean rolls) {
    reconcileWithConfig(hygiene, "a");
    Pod pod = startPod(web, "first");
    awaitNextSecond();
    setRolloutStatus(web, true);
    reconcileWithConfig(hygiene, "a");
    ConfigMap config = a.config("{k: a}");
    patchAs("kubectl-edit", config, "data: {k: %s}".formatted(value));
    simulate(start, pod);

    List<?> writes = writtenBy(() -> repairAndDie(config, asDependents));

    assertThat(live(config).getData()).containsEntry("k", "a");
    assertThat(writes).hasSize(rolls ? 2 : 1);
    assertThat(rolls(() -> reconcileWithConfig(restarted(), "a"))).isEqualTo(rolls);
    assertThat(writtenBy(() -> reconcileWithConfig(restarted(), "a"))).isEmpty();
  }

  private void repairAndDie(ConfigMap config, boolean asDependents) {
    if (asDependents) {
      Dependents dependents = hygiene.dependents(owner);
      dependents.child(web, hash -> {}).recordBaseline(live(web));
      ConfigMap desired = live(config).edit().withData(config.getData()).build();
      dependents.child(desired, hash -> {}).apply(live(config));
      return;
    }
    assertThatIllegalStateException()
        .isThrownBy(
            () ->
                hygiene.applyChildren(
                    owner,
                    List.of(web, config),
                    (workload, hash) -> {
                      if (config.getData().equals(live(config).getData())) {
                        throw new IllegalStateException("the operator dies");
                      }
                    }));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "stringData: {used: b} | false | true",
        "stringData: {used: b} | true | false",
        "stringData: {other: b} | false | false",
        "metadata: {labels: {saved: x}} | false | false"
      })
  void adoptionRollsOnlyIfAKeyThatPodsUseHasChangedSinceTheyStarted(
      String edit, boolean startedSince, boolean rolls) {
    Secret login = createAs("user", a.secret("stringData: {used: a}"));
    applyAs(MANAGER, controlledBy(owner, a.deployment(READS_LOGIN)));
    Pod pod = startPod(reader, "first");
    awaitNextSecond();
    patchAs("issuer", login, edit);
    if (startedSince) {
      awaitNextSecond();
      startContainer(pod, "app");
    }

    assertThat(rolls(() -> reconcile(reader))).isEqualTo(rolls);
    assertThat(writtenBy(() -> reconcile(restarted(), reader))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"true,false", "false,true"})
  void adoptionDoesNotRollAgainForAnEditThatIsBeingRolledOut(boolean rollingOut, boolean rolls) {
    Secret login = createAs("user", a.secret("stringData: {used: a}"));
    Deployment earlier = controlledBy(owner, a.deployment(READS_LOGIN));
    applyAs(MANAGER, earlier);
    startPod(reader, "old");
    awaitNextSecond();
    patchAs("issuer", login, "stringData: {used: b}");
    if (rollingOut) {
      for (Deployment each : List.of(earlier, reader)) {
        each.getSpec().getTemplate().getMetadata().setAnnotations(Map.of("checksum", "b"));
      }
      applyAs(MANAGER, earlier);
    }
    setRolloutStatus(reader, false);

    assertThat(rolls(() -> reconcile(reader))).isEqualTo(rolls);
  }

  @ParameterizedTest
  @CsvSource({"false,false", "false,true", "true,false", "true,true"})
  void aRolloutUndoLeadsToARollOnlyIfAPodStillRunsWithTheOldConfig(
      boolean survived, boolean operatorRestarts) {
    StatefulSet db = a.of(StatefulSet.class, Fixtures.workload("", READS_CONFIG));
    reconcile(db, a.config("{k: a}"));
    PodTemplateSpec first = live(db).getSpec().getTemplate();
    Pod pod = startPod(db, "web-0");
    reconcile(db, a.config("{k: b}"));
    awaitNextSecond();
    patchAs("kubectl", db, "spec: {template: %s}".formatted(Fixtures.YAML.asJson(first)));
    if (!survived) {
      startContainer(pod, "app");
    }

    assertThat(
            reconcile(operatorRestarts ? restarted() : hygiene, db, a.config("{k: b}"))
                .of(db)
                .restart()
                .shouldRestart())
        .isEqualTo(survived);
    assertThat(podListRequests(sentBy(() -> reconcile(restarted(), db, a.config("{k: b}")))))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"NONE,true", "CRASH,false"})
  void revertingAStuckRollRestoresTheOldTemplateOnlyIfOldPodsHaveNotReadTheEdit(
      Start start, boolean keeps) {
    reconcileWithConfig(hygiene, "a");
    PodTemplateSpec first = live(web).getSpec().getTemplate();
    Pod pod = startPod(web, "first");
    awaitNextSecond();
    reconcileWithConfig(hygiene, "broken");
    setRolloutStatus(web, false);
    simulate(start, pod);

    assertThat(
            reconcileWithConfig(hygiene, "a")
                .of(web)
                .resource()
                .getSpec()
                .getTemplate()
                .equals(first))
        .isEqualTo(keeps);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRequiredSecretThatAppearsLateRollsOnlyIfItChangedAfterThePodsStarted(boolean changed) {
    reconcile(reader);
    Secret login = createAs("issuer", a.secret("stringData: {used: a}"));
    startPod(reader, "first");
    if (changed) {
      awaitNextSecond();
      patchAs("issuer", login, "stringData: {used: b}");
    }

    assertThat(rolls(() -> reconcile(restarted(), reader))).isEqualTo(changed);
    patchAs("issuer", login, "stringData: {used: c}");
    assertThat(rolls(() -> reconcile(reader))).isTrue();
  }

  @Test
  void unpausingRollsIfAPodHasReadAManualEditDuringThePause() {
    reconcileWithConfig(hygiene, "a");
    Pod pod = startPod(web, "first");
    pauseRestarts(true);
    reconcileWithConfig(hygiene, "b");
    awaitNextSecond();
    patchAs("kubectl-edit", a.config("{}"), "data: {k: by-hand}");
    simulate(Start.EVICTION, pod);
    reconcileWithConfig(hygiene, "b");
    pauseRestarts(false);

    assertThat(rolls(() -> reconcileWithConfig(restarted(), "b"))).isTrue();
  }

  @Test
  void adoptionDoesNotRollForAnotherWritersKeyThatIsNotInTheHash() {
    applyAs(MANAGER, a.config("{k: a}"));
    applyAs(MANAGER, web);
    startPod(web, "first");
    awaitNextSecond();
    patchAs("application", a.config("{}"), "data: {theirs: x}");

    assertThat(
            rolls(
                () ->
                    hygiene.apply(
                        web,
                        null,
                        RestartHash.builder().add("config", a.config("{k: a}")).build())))
        .isFalse();
  }

  @Test
  void aWorkloadCreatedAfterOurConfigUpdateDoesNotRollWhenTheResponseWasLost() throws Exception {
    try (var network = new FaultyNetwork(admin, 0)) {
      Hygiene operator = Hygiene.create(network.client(), MANAGER);
      RestartHash hash = RestartHash.builder().add("config", a.config("{k: b}")).build();
      operator.apply(a.config("{k: a}"));
      awaitNextSecond();
      operator.apply(a.config("{k: b}"));
      network.loseReplies(2);
      assertThatThrownBy(() -> operator.apply(web, null, hash))
          .isInstanceOf(KubernetesClientException.class);
      startPod(web, "first");

      assertThat(rolls(() -> operator.apply(web, null, hash))).isFalse();
    }
  }

  @Test
  void aWorkloadThatOthersCreatedAfterOurConfigUpdateDoesNotRoll() {
    RestartHash hash = RestartHash.builder().add("config", a.config("{k: b}")).build();
    hygiene.apply(a.config("{k: a}"));
    hygiene.apply(a.config("{k: b}"));
    awaitNextSecond();
    createAs("someone", web);
    startPod(web, "first");

    assertThat(rolls(() -> hygiene.apply(web, hygiene.recordBaseline(live(web), hash), hash)))
        .isFalse();
  }

  @Test
  void podsOfAnotherWorkloadWithTheSameLabelsDoNotCauseARoll() {
    reconcileWithConfig(hygiene, "a");
    startPod(web, "first");
    awaitNextSecond();
    patchAs("kubectl-edit", a.config("{}"), "data: {k: by-hand}");
    Deployment canary = named("web-canary", Fixtures.YAML.clone(web));
    canary.getSpec().setTemplate(live(web).getSpec().getTemplate());
    startPod(createAs("user", canary), "theirs");

    assertThat(rolls(() -> reconcileWithConfig(hygiene, "a"))).isFalse();
  }

  @Test
  void withoutPermissionToListPodsTheWorkloadRollsAndTheReasonSaysWhy() {
    try (KubernetesClient restricted = restrictedTo("['*']")) {
      Hygiene operator = Hygiene.create(restricted, MANAGER);
      reconcileWithConfig(operator, "a");
      setRolloutStatus(web, true);
      patchAs("kubectl-edit", a.config("{}"), "data: {k: by-hand}");

      assertThat(reconcileWithConfig(operator, "a").of(web).restart().toString())
          .startsWith("restart: ")
          .contains("may not list pods");
      assertThat(rolls(() -> reconcileWithConfig(operator, "a"))).isFalse();
    }
  }
}

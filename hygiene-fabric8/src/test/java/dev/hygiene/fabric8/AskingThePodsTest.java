package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a workload cannot show what its pods have read, their start times decide. */
class AskingThePodsTest extends WithPods {
  private final Deployment web = a.deployment(READS_CONFIG);
  private final Deployment reader = a.deployment(READS_LOGIN);

  enum Start {
    NONE,
    EVICTION,
    CRASH,
    CRASH_OF_A_SIDECAR
  }

  private ChildrenResult want(Hygiene operator, String value) {
    return reconcile(operator, web, a.config("{k: %s}".formatted(value)));
  }

  private void play(Start start, Pod pod) {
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
  void anEditThatIsTakenBackInAPauseRollsOnlyIfAContainerHasReadIt(Start start, boolean rolls) {
    web.getSpec()
        .getTemplate()
        .getSpec()
        .getContainers()
        .add(new ContainerBuilder().withName("sidecar").withImage("proxy").build());
    want(hygiene, "a");
    Pod pod = startPod(web, "first");
    nextSecond();
    pauseRestarts(true);
    want(hygiene, "b");
    play(start, pod);
    Hygiene next = restarted();

    assertThat(listsOfPods(sentBy(() -> want(next, "a")))).hasSize(1);
    assertThat(listsOfPods(sentBy(() -> want(next, "a")))).isEmpty();
    pauseRestarts(false);
    assertThat(rolls(() -> want(restarted(), "a"))).isEqualTo(rolls);
    assertThat(writtenBy(() -> want(restarted(), "a"))).isEmpty();
  }

  @Test
  void soDoesAUsersSecretThatIsPutBackWhileTheOperatorIsDown() {
    Secret login = createAs("user", a.secret("stringData: {used: a}"));
    reconcile(reader);
    Pod pod = startPod(reader, "first");
    nextSecond();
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
  void theEndOfAPauseRollsNothingIfEveryPodHasStartedAgain(Start start, boolean rolls) {
    want(hygiene, "a");
    Pod pod = startPod(web, "first");
    pauseRestarts(true);
    now.set(Instant.now());
    want(hygiene, "b");
    nextSecond();
    play(start, pod);
    pauseRestarts(false);

    assertThat(rolls(() -> want(restarted(), "b"))).isEqualTo(rolls);
    assertThat(writtenBy(() -> want(restarted(), "b"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"NONE,by-hand,false", "CRASH,by-hand,true", "NONE,null,false", "CRASH,null,true"})
  void repairingAHandEditRollsOnlyIfAContainerHasStartedUnderIt(
      Start start, String value, boolean rolls) {
    want(hygiene, "a");
    Pod pod = startPod(web, "first");
    nextSecond();
    report(web, true);
    want(hygiene, "a");
    patchAs("kubectl-edit", a.config("{}"), "data: {k: %s}".formatted(value));
    play(start, pod);

    assertThat(rolls(() -> want(hygiene, "a"))).isEqualTo(rolls);
    assertThat(sentBy(() -> want(hygiene, "a")))
        .noneMatch(RequestLog.Request::isWrite)
        .noneMatch(request -> request.path().endsWith("/pods"));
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
  void anAdoptionRollsOnlyPodsThatAreOlderThanWhatTheyRead(
      String edit, boolean startedSince, boolean rolls) {
    Secret login = createAs("user", a.secret("stringData: {used: a}"));
    applyAs(MANAGER, controlledBy(owner, a.deployment(READS_LOGIN)));
    Pod pod = startPod(reader, "first");
    nextSecond();
    patchAs("issuer", login, edit);
    if (startedSince) {
      nextSecond();
      startContainer(pod, "app");
    }

    assertThat(rolls(() -> reconcile(reader))).isEqualTo(rolls);
    assertThat(writtenBy(() -> reconcile(restarted(), reader))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"false,false", "false,true", "true,false", "true,true"})
  void anUndoRollsOnlyIfAnOldPodHasSurvivedIt(boolean survived, boolean operatorRestarts) {
    StatefulSet db = a.of(StatefulSet.class, Fixtures.workload("", READS_CONFIG));
    reconcile(db, a.config("{k: a}"));
    PodTemplateSpec first = live(db).getSpec().getTemplate();
    Pod pod = startPod(db, "web-0");
    reconcile(db, a.config("{k: b}"));
    nextSecond();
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
    assertThat(listsOfPods(sentBy(() -> reconcile(restarted(), db, a.config("{k: b}"))))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"NONE,true", "CRASH,false"})
  void theWayBackFromAStuckRollKeepsOldPodsOnlyIfTheyHaveNotReadTheEdit(
      Start start, boolean keeps) {
    want(hygiene, "a");
    PodTemplateSpec first = live(web).getSpec().getTemplate();
    Pod pod = startPod(web, "first");
    nextSecond();
    want(hygiene, "broken");
    report(web, false);
    play(start, pod);

    assertThat(want(hygiene, "a").of(web).resource().getSpec().getTemplate().equals(first))
        .isEqualTo(keeps);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theFirstComingOfARequiredInputRollsOnlyIfItHasChangedSinceThePodsStarted(boolean changed) {
    reconcile(reader);
    Secret login = createAs("issuer", a.secret("stringData: {used: a}"));
    startPod(reader, "first");
    if (changed) {
      nextSecond();
      patchAs("issuer", login, "stringData: {used: b}");
    }

    assertThat(rolls(() -> reconcile(restarted(), reader))).isEqualTo(changed);
    patchAs("issuer", login, "stringData: {used: c}");
    assertThat(rolls(() -> reconcile(reader))).isTrue();
  }

  @Test
  void theEndOfAPauseRollsAPodThatHasStartedUnderAHandEditDuringThePause() {
    want(hygiene, "a");
    Pod pod = startPod(web, "first");
    pauseRestarts(true);
    want(hygiene, "b");
    nextSecond();
    patchAs("kubectl-edit", a.config("{}"), "data: {k: by-hand}");
    play(Start.EVICTION, pod);
    want(hygiene, "b");
    pauseRestarts(false);

    assertThat(rolls(() -> want(restarted(), "b"))).isTrue();
  }

  @Test
  void anAdoptionRollsNothingForAKeyThatAHashOfDesiredLacks() {
    applyAs(MANAGER, a.config("{k: a}"));
    applyAs(MANAGER, web);
    startPod(web, "first");
    nextSecond();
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
  void aWorkloadThatWasCreatedWithNoReplyHasReadTheRewriteBeforeIt() throws Exception {
    try (var network = new FaultyNetwork(admin, 0)) {
      Hygiene operator = Hygiene.create(network.client(), MANAGER);
      RestartHash hash = RestartHash.builder().add("config", a.config("{k: b}")).build();
      operator.apply(a.config("{k: a}"));
      nextSecond();
      operator.apply(a.config("{k: b}"));
      network.loseReplies(2);
      assertThatThrownBy(() -> operator.apply(web, null, hash))
          .isInstanceOf(KubernetesClientException.class);
      startPod(web, "first");

      assertThat(rolls(() -> operator.apply(web, null, hash))).isFalse();
    }
  }

  @Test
  void aWorkloadThatOthersCreatedAfterOurRewriteHasReadIt() {
    RestartHash hash = RestartHash.builder().add("config", a.config("{k: b}")).build();
    hygiene.apply(a.config("{k: a}"));
    hygiene.apply(a.config("{k: b}"));
    nextSecond();
    createAs("someone", web);
    startPod(web, "first");

    assertThat(rolls(() -> hygiene.apply(web, hygiene.recordBaseline(live(web), hash), hash)))
        .isFalse();
  }

  @Test
  void anotherWorkloadsPodsAreNotAsked() {
    want(hygiene, "a");
    startPod(web, "first");
    nextSecond();
    patchAs("kubectl-edit", a.config("{}"), "data: {k: by-hand}");
    Deployment canary = named("web-canary", Fixtures.YAML.clone(web));
    canary.getSpec().setTemplate(live(web).getSpec().getTemplate());
    startPod(createAs("user", canary), "theirs");

    assertThat(rolls(() -> want(hygiene, "a"))).isFalse();
  }

  @Test
  void withoutTheRightToListPodsItRollsAndSaysWhy() {
    try (KubernetesClient restricted = restrictedTo("['*']")) {
      Hygiene operator = Hygiene.create(restricted, MANAGER);
      want(operator, "a");
      report(web, true);
      patchAs("kubectl-edit", a.config("{}"), "data: {k: by-hand}");

      assertThat(want(operator, "a").of(web).restart().toString())
          .startsWith("restart: ")
          .contains("may not list pods");
      assertThat(rolls(() -> want(operator, "a"))).isFalse();
    }
  }
}

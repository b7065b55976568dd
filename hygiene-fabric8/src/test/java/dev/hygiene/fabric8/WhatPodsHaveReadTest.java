package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.fabric8.error.ImmutableFieldException;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * An input changes and then returns to its value in the baseline. If no pods can be found, the
 * workload rolls only when its own fields show that a pod may have started in between, and so read
 * the other value.
 */
class WhatPodsHaveReadTest extends OnRealServer {
  private Hygiene operator = hygiene;
  private Deployment desired =
      a.deployment("ports: [{containerPort: 80}], env: [{name: A, value: ''}]");

  /** Ways in which pods start without the operator rolling them. */
  enum Start {
    ROLLOUT_RESTART,
    SCALE_BY_PATCH,
    SCALE_BY_SUBRESOURCE,
    SCALE_BY_OPERATOR
  }

  private RestartHash.Builder hash(String value, boolean paused) {
    return RestartHash.builder()
        .add("config", a.config("{k: %s}".formatted(value)))
        .pausedBy(a.ownerWithPause(paused));
  }

  private ApplyResult<Deployment> reconcile(String value, boolean paused) {
    operator.apply(a.config("{k: %s}".formatted(value)));
    return operator.apply(desired, null, hash(value, paused).build());
  }

  private void assertRolls(boolean expected, Supplier<ApplyResult<?>> action) {
    var before = live(desired).getSpec().getTemplate();
    assertThat(action.get().restart().shouldRestart()).isEqualTo(expected);
    assertThat(live(desired).getSpec().getTemplate().equals(before)).isEqualTo(!expected);
  }

  private void start(Start start) {
    switch (start) {
      case ROLLOUT_RESTART ->
          patchAs(
              "kubectl-rollout",
              desired,
              "spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: now}}}}");
      case SCALE_BY_PATCH -> patchAs("autoscaler", desired, "spec: {replicas: 3}");
      case SCALE_BY_SUBRESOURCE -> admin.resource(desired).scale(3);
      case SCALE_BY_OPERATOR -> {
        desired = Fixtures.scaled(desired, 3);
        reconcile("b", true);
      }
    }
  }

  /** What {@code kubectl rollout undo} does to a Deployment. */
  private void undoTo(Deployment revision) {
    var live = live(desired);
    live.getSpec().setTemplate(revision.getSpec().getTemplate());
    live.getMetadata().setAnnotations(revision.getMetadata().getAnnotations());
    admin.resource(live).update();
  }

  static Stream<Arguments> starts() {
    return Arrays.stream(Start.values())
        .flatMap(start -> Stream.of(Arguments.of(start, false), Arguments.of(start, true)));
  }

  @ParameterizedTest
  @MethodSource("starts")
  void revertingAnEditRollsOnceIfAPodStartedWithItDuringThePause(
      Start start, boolean operatorRestarts) {
    reconcile("a", false);
    reconcile("b", true);
    start(start);
    operator = operatorRestarts ? restarted() : operator;

    assertThat(reconcile("a", true).restart())
        .hasToString(
            "restart pending while paused: some pods may have started while the inputs were different");
    operator = restarted();
    assertThat(hash("a", false).build().decide(live(desired)).shouldRestart()).isTrue();
    assertRolls(true, () -> reconcile("a", false));
    assertThat(writtenBy(() -> reconcile("a", false))).isEmpty();
  }

  @Test
  void aStaleCopyDoesNotHideARolloutRestartDuringThePause() {
    var stale = reconcile("a", false).resource();
    reconcile("b", true);
    start(Start.ROLLOUT_RESTART);

    assertRolls(true, () -> operator.apply(desired, stale, hash("a", false).build()));
  }

  @Test
  void aPodStartBeforeARevertedEditAndAScaleDownAfterItDoNotRoll() {
    desired = Fixtures.scaled(desired, 3);
    reconcile("a", false);
    start(Start.ROLLOUT_RESTART);
    reconcile("a", true);
    desired = Fixtures.scaled(desired, 2);
    reconcile("b", true);

    assertRolls(false, () -> reconcile("a", false));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void afterARolloutUndoApplyingTheOldInputsRollsOnce(boolean operatorRestarts) {
    var first = reconcile("a", false).resource();
    reconcile("b", false);
    undoTo(first);
    operator = operatorRestarts ? restarted() : operator;

    assertRolls(true, () -> operator.apply(desired, null, hash("a", false).build()));
    assertRolls(false, () -> restarted().apply(desired, null, hash("a", false).build()));
  }

  @Test
  void aRolloutUndoThatRestoresTheOldBaselineDoesNotCancelAPendingRoll() {
    var first = reconcile("a", false).resource();
    start(Start.ROLLOUT_RESTART);
    reconcile("b", true);
    undoTo(first);

    assertRolls(true, () -> restarted().apply(desired, null, hash("a", false).build()));
  }

  @Test
  void aWorkloadRestoredFromABackupIsNotMistakenForARolloutUndo() {
    var backup = reconcile("a", false).resource();
    delete(backup);
    backup.getMetadata().setManagedFields(null);
    backup.getMetadata().setResourceVersion(null);
    createAs("kubectl-create", backup);

    restarted().apply(desired);
    assertRolls(false, () -> restarted().apply(desired, null, hash("a", false).build()));
  }

  @Test
  void anOldTemplateIsNotReusedIfItsPodsMayHaveReadOtherInputs() {
    var first = reconcile("a", false).resource().getSpec().getTemplate();
    start(Start.SCALE_BY_OPERATOR);
    reconcile("c", false);

    assertThat(reconcile("a", false).resource().getSpec().getTemplate()).isNotEqualTo(first);
  }

  @Test
  void theMixedFlagAndTheHashSuffixAreStoredInTheSpecifiedFormat() {
    String baseline =
        reconcile("a", false).resource().getMetadata().getAnnotations().get(RestartFormat.INPUTS);
    start(Start.SCALE_BY_OPERATOR);
    reconcile("a", true);

    assertThat(live(desired).getMetadata().getAnnotations().get(RestartFormat.INPUTS))
        .startsWith(baseline.replace("}}", "},\"mixed\":true,"));
    assertThat(
            reconcile("a", false).resource().getSpec().getTemplate().getMetadata().getAnnotations())
        .isEqualTo(Map.of(RestartFormat.HASH, hash("a", false).build().value() + ".1"));
  }

  @Test
  void aChangeToAnInputThatWasIntroducedDuringThePauseRolls() {
    reconcile("a", false);
    operator.apply(desired, null, hash("b", true).add("new", 1).introduced("new").build());

    assertThat(
            restarted()
                .apply(desired, null, hash("a", false).add("new", 2).introduced("new").build())
                .restart()
                .reasons())
        .containsExactly("input \"new\" changed");
  }

  @Test
  void anApplyWithoutAHashKeepsTheBaseline() {
    operator.apply(desired);
    reconcile("b", false);
    var before = reconcile("a", false).resource().getSpec().getTemplate().getMetadata();
    desired = Fixtures.withImage(desired, "app:2");

    assertThat(operator.apply(desired).resource().getSpec().getTemplate().getMetadata())
        .isEqualTo(before);

    assertRolls(false, () -> restarted().apply(desired, null, hash("a", false).build()));
    assertRolls(true, () -> restarted().apply(desired, null, hash("b", false).build()));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void unpausingWithNothingPendingWritesNothing(boolean operatorRestarts) {
    reconcile("a", false);
    desired = Fixtures.scaled(desired, 2);
    reconcile("a", true);
    operator = operatorRestarts ? restarted() : operator;

    assertThat(writtenBy(() -> reconcile("a", false))).isEmpty();
  }

  @Test
  void aRepairHeldBackByAFightStillReportsThePendingRestart() {
    operator = operator().requeue((object, delay) -> {}).build();
    desired = Fixtures.scaled(desired, 1);
    reconcile("a", false);
    List<ApplyResult<Deployment>> results = new ArrayList<>();
    for (int round = 0; round < 5; round++) {
      start(Start.SCALE_BY_PATCH);
      results.add(reconcile("b", true));
    }

    assertThat(results).allMatch(result -> result.restart().isPending());
    assertThat(results.get(4).outcome()).isEqualTo(Outcome.HELD_BACK);
  }

  @Test
  void ourOwnAlternatingRollsAreNotReportedAsAFight() {
    IntStream.range(0, 8).forEach(round -> reconcile(round % 2 == 0 ? "a" : "b", false));

    assertThat(listener.restarts).hasSize(7);
    assertThat(listener.fights).isEmpty();
  }

  @Test
  void aRollThatAWebhookCausesIsReportedEvenDuringAPause() throws Exception {
    reconcile("a", false);
    try (var unused = Webhook.labellingEachTemplateAnew(admin, namespace)) {
      desired = Fixtures.scaled(desired, 0);

      assertRolls(true, () -> reconcile("b", true));
      operator.addLabels(live(desired), Map.of("team", "a"));
    }

    assertThat(listener.restarts)
        .hasSize(2)
        .allSatisfy(
            restart ->
                assertThat(restart)
                    .hasToString(
                        "restart: pod template changed at .spec.template.metadata.labels.nonce by the server or a webhook"));
    assertThat(
            operator
                .drift(desired, live(desired), hash("a", false).build())
                .restart()
                .shouldRestart())
        .isTrue();
  }

  @ParameterizedTest
  @EnumSource(names = {"ROLLOUT_RESTART", "SCALE_BY_SUBRESOURCE"})
  void revertingAManualConfigEditRollsOnlyIfPodsStartedInBetween(Start start) {
    reconcile("a", false);
    patchAs("kubectl-edit", a.config("{}"), "data: {k: by-hand}");
    start(start);
    assertRolls(true, () -> reconcile("a", false));

    patchAs("kubectl-edit", a.config("{}"), "data: {k: by-hand}");
    assertRolls(false, () -> reconcile("a", false));
  }

  @Test
  void aConfigUpdateThatIsRefusedOnEveryPassCausesNoFurtherRoll() {
    var immutable = a.config("{k: a}");
    immutable.setImmutable(true);
    applyAs("user", immutable);
    operator.apply(desired, null, hash("b", false).build());

    for (int pass = 0; pass < 2; pass++) {
      assertThatThrownBy(() -> operator.apply(a.config("{k: b}")))
          .isInstanceOf(ImmutableFieldException.class);
      assertRolls(false, () -> operator.apply(desired, null, hash("b", false).build()));
    }
  }
}

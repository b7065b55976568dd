package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hygiene.core.drift.Fight;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.fabric8.watch.FightWatcher;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Detecting a fight, in which two writers keep setting one field to different values, and backing
 * off from it.
 */
class FightsTest extends OnRealServer {
  private final List<Duration> requeues = new ArrayList<>();
  private final Hygiene requeuing =
      operator().requeue((object, delay) -> requeues.add(delay)).build();

  private List<Outcome> fight(Hygiene operator, int rounds, Supplier<Deployment> rival) {
    operator.apply(a.deployment());
    return IntStream.range(0, rounds)
        .mapToObj(round -> operator.apply(a.deployment(), rival.get()).outcome())
        .toList();
  }

  private Deployment tamper() {
    return setImage("rival", a.deployment(), "rival:1");
  }

  @Test
  void byDefaultAFightIsReportedOnceAndTheFieldIsStillRestoredEachTime() {
    assertThat(fight(hygiene, 6, this::tamper)).containsOnly(Outcome.UPDATED);

    assertThat(listener.fights)
        .containsExactly(
            new Fight(
                FieldPath.parse(".spec.template.spec.containers[name=app].image"),
                MANAGER,
                "app:1",
                "rival",
                "rival:1"));
  }

  @Test
  void aFightWithAWriterThatUsesOurManagerNameIsReportedAsSuch() {
    fight(hygiene, 3, () -> applyAs(MANAGER, Fixtures.withImage(a.deployment(), "twin:1")));

    assertThat(listener.fights)
        .singleElement()
        .asString()
        .contains("another writer that is also named my-operator", "twin:1");
  }

  @Test
  void aWriterThatSetsANewValueEachTimeCountsAsAFight() {
    AtomicInteger round = new AtomicInteger();

    assertThat(
            fight(
                requeuing,
                4,
                () -> setImage("rival", a.deployment(), "rival:" + round.incrementAndGet())))
        .endsWith(Outcome.HELD_BACK);
    assertThat(listener.fights).hasSize(1);
  }

  @Test
  void withARequeueRepairsBackOffAndResumeAfterTheDelay() {
    assertThat(fight(requeuing, 5, this::tamper))
        .containsExactly(
            Outcome.UPDATED,
            Outcome.UPDATED,
            Outcome.UPDATED,
            Outcome.HELD_BACK,
            Outcome.HELD_BACK);
    assertThat(requeues).containsOnly(Duration.ofSeconds(20));

    advanceClock(requeues.get(0));
    assertThat(Fixtures.container(requeuing.apply(a.deployment()).resource()).getImage())
        .isEqualTo("app:1");
    assertThat(requeuing.apply(a.deployment(), tamper()).outcome()).isEqualTo(Outcome.HELD_BACK);
  }

  @Test
  void aChangeToDesiredIsAppliedAtOnceDuringAFight() {
    fight(requeuing, 4, this::tamper);

    assertThat(
            Fixtures.container(
                    requeuing.apply(Fixtures.withImage(a.deployment(), "app:2")).resource())
                .getImage())
        .isEqualTo("app:2");
  }

  @Test
  void aOneOffEditIsRepairedAtOnceEvenDuringAFight() {
    fight(requeuing, 4, this::tamper);
    var edited =
        patchAs(
            "kubectl-edit",
            a.deployment(),
            "spec: {template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, $patch: delete}, {name: other, image: x}]}}}");

    assertThat(requeuing.apply(a.deployment(), edited).outcome()).isEqualTo(Outcome.UPDATED);
  }

  @Test
  void editsAnHourApartAndOurOwnAlternatingChangesAreNotAFight() {
    assertThat(
            fight(
                requeuing,
                5,
                () -> {
                  advanceClock(Duration.ofHours(1));
                  return tamper();
                }))
        .containsOnly(Outcome.UPDATED);
    IntStream.range(0, 8)
        .forEach(round -> requeuing.apply(Fixtures.scaled(a.deployment(), round % 2)));

    assertThat(listener.fights).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"kustomize-controller", "argocd-controller"})
  void aFightWatcherReportsAFightBetweenTwoOtherWriters(String second) {
    Function<String, Deployment> version =
        name ->
            new DeploymentBuilder(Fixtures.withImage(a.deployment(), "app:" + name))
                .editMetadata()
                .addToLabels("kustomize.toolkit.fluxcd.io/name", name)
                .endMetadata()
                .build();
    applyAs("kustomize-controller", version.apply("a"));

    try (var unused =
        client.apps().deployments().inNamespace(namespace).inform(FightWatcher.create(listener))) {
      for (int round = 0; round < 3; round++) {
        applyAs(second, version.apply("b"));
        applyAs("kustomize-controller", version.apply("a"));
      }
      await().atMost(Duration.ofMinutes(1)).until(() -> listener.fights.size() == 2);
    }
    assertThat(listener.fights)
        .containsExactlyInAnyOrder(
            new Fight(
                FieldPath.of("metadata", "labels", "kustomize.toolkit.fluxcd.io/name"),
                "kustomize-controller",
                "a",
                second,
                "b"),
            new Fight(
                FieldPath.parse(".spec.template.spec.containers[name=app].image"),
                "kustomize-controller",
                "app:a",
                second,
                "app:b"));
    assertThat(log.writes()).isEmpty();
  }

  @Test
  void aFightWatcherIgnoresSuccessiveImageUpdatesAndAutoscaling() {
    FightWatcher watcher = FightWatcher.create(listener);
    Deployment before = applyAs("flux", a.deployment());
    for (int round = 0; round < 10; round++) {
      admin.resource(before).scale(2 + round % 2);
      Deployment after = setImage("ci", before, "app:" + round);
      watcher.onUpdate(before, after);
      before = after;
    }

    assertThat(listener.fights).isEmpty();
  }
}

package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.watch.OwnerName;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Roll policies, with which an operator limits or delays rolls. Each test uses its own field
 * manager, because {@code atMost} counts an operator's rolls across all namespaces.
 */
class RollPolicyTest extends WithPods {
  private static final Instant FRIDAY_NOON = Instant.parse("2027-01-01T12:00:00Z");

  private final Deployment first = named("first", a.deployment());
  private final Deployment second = named("second", a.deployment());
  private final List<Duration> delays = new ArrayList<>();

  private HygieneBuilder with(RollPolicy policy) {
    return Hygiene.builder(client, namespace).listener(listener).clock(now::get).rollPolicy(policy);
  }

  private Hygiene requeuing(RollPolicy policy) {
    return with(policy).requeue((object, delay) -> delays.add(delay)).build();
  }

  private RestartDecision reconcileWithImage(Hygiene operator, Deployment workload, String image) {
    Deployment desired = Fixtures.withImage(workload, image);
    return reconcile(operator, Children.of(desired).named(workload.getMetadata().getName()))
        .of(desired)
        .restart();
  }

  private void createRolledOut(Hygiene operator, Deployment... workloads) {
    for (Deployment workload : workloads) {
      reconcileWithImage(operator, workload, "app:1");
      setRolloutStatus(workload, true);
    }
  }

  @Test
  void severalPoliciesCanBeCombinedAsTheManualShows() {
    Hygiene hygiene =
        Hygiene.builder(client, "my-operator")
            .rollPolicy(RollPolicy.atMost(1))
            .rollPolicy(RollPolicy.debounce(Duration.ofSeconds(10)))
            .rollPolicy(
                RollPolicy.window(
                        owner -> owner.getMetadata().getAnnotations().get("example.com/window"))
                    .onlyIf(roll -> !roll.followsEdit()))
            .build();
    createRolledOut(hygiene, first);

    assertThat(reconcileWithImage(hygiene, first, "app:2").isPending()).isTrue();
  }

  @Test
  void atMostHoldsAcrossAnOperatorRestartAndAFinishedRollWakesTheNextOwner() {
    Hygiene operator = requeuing(RollPolicy.atMost(1));
    createRolledOut(operator, first, second);
    assertThat(reconcileWithImage(operator, first, "app:2").shouldRestart()).isTrue();
    assertThat(reconcileWithImage(operator, second, "app:2").waitReason())
        .as("before the controller has seen it")
        .contains("/first");
    setRolloutStatus(first, false);
    Hygiene next = requeuing(RollPolicy.atMost(1));
    assertThat(reconcileWithImage(next, second, "app:2").isPending()).isTrue();

    Deployment rolling = live(first);
    setRolloutStatus(first, true);
    assertThat(next.ownersToWake(rolling, live(first))).hasSize(1);
    assertThat(reconcileWithImage(next, second, "app:2").shouldRestart()).isTrue();
    assertThat(delays).isNotEmpty();
  }

  @Test
  void atMostDoesNotCountRecordingAPendingRestartAsARoll() {
    Hygiene operator = requeuing(RollPolicy.atMost(1));
    List<Deployment> all =
        Stream.of("a", "b", "c").map(name -> named(name, a.deployment(READS_CONFIG))).toList();
    Function<String, Long> rollsFor =
        value ->
            reconcile(operator, Children.of(all).add(a.config("{k: %s}".formatted(value))))
                .applied()
                .stream()
                .filter(result -> result.restart().shouldRestart())
                .count();
    assertThat(rollsFor.apply("one")).isZero();
    all.forEach(workload -> setRolloutStatus(workload, true));

    for (Deployment workload : all) {
      assertThat(rollsFor.apply("two")).isOne();
      assertThat(rollsFor.apply("two")).isZero();
      setRolloutStatus(workload, true);
    }
  }

  @Test
  void atMostOneLetsOnlyOneOfSeveralConcurrentRollsStart() {
    Hygiene operator = with(RollPolicy.atMost(1)).build();
    List<Deployment> all =
        IntStream.range(0, 6).mapToObj(number -> named("w" + number, a.deployment())).toList();
    all.forEach(workload -> setRolloutStatus(operator.apply(workload).resource(), true));

    var results =
        all.stream()
            .map(
                workload ->
                    CompletableFuture.supplyAsync(
                        () -> operator.apply(Fixtures.withImage(workload, "app:2")),
                        task -> new Thread(task).start()))
            .toList();

    assertThat(results.stream().map(CompletableFuture::join))
        .filteredOn(result -> result.restart().shouldRestart())
        .hasSize(1);
  }

  @Test
  void atMostReportsAStuckRollAndLetsAFixForThatWorkloadThrough() {
    createRolledOut(requeuing(roll -> Optional.empty()), first, second);
    for (Deployment workload : List.of(first, second)) {
      reconcileWithImage(requeuing(roll -> Optional.empty()), workload, "app:broken");
      setRolloutStatus(workload, false);
    }
    Hygiene operator = requeuing(RollPolicy.atMost(1));
    Deployment third = named("third", a.deployment());
    createRolledOut(operator, third);
    advanceClock(Duration.ofMinutes(11));

    assertThat(reconcileWithImage(operator, third, "app:2").waitReason())
        .contains("/first (stuck)");
    assertThat(listener.warnings).anyMatch(warning -> warning.contains("/first is stuck"));
    assertThat(reconcileWithImage(operator, first, "app:2").shouldRestart()).isTrue();
  }

  @Test
  void atMostDoesNotCountAnotherOperatorsRolls() {
    hygiene.apply(first);
    hygiene.apply(Fixtures.withImage(first, "app:2"));
    setRolloutStatus(first, false);
    Hygiene operator = requeuing(RollPolicy.atMost(1));
    setRolloutStatus(operator.apply(second).resource(), true);

    assertThat(operator.apply(Fixtures.withImage(second, "app:2")).restart().shouldRestart())
        .isTrue();
  }

  @Test
  void atMostDoesNotCountWorkloadsWhoseStatusHasNoUpdatedReplicas() {
    Hygiene operator = requeuing(RollPolicy.atMost(1));
    for (int replicas = 1; replicas <= 2; replicas++) {
      ReplicaSet set =
          a.of(ReplicaSet.class, Fixtures.workload("replicas: %d,".formatted(replicas), ""));
      HasMetadata custom =
          named(
              "custom",
              a.gadget(
                  API,
                  "{replicas: %d, template: {spec: {containers: [{name: app}]}}}"
                      .formatted(replicas)));
      for (HasMetadata workload : List.of(set, custom)) {
        patchStatusAs(
            "controller",
            operator.apply(workload).resource(),
            "{replicas: 2, readyReplicas: 2, observedGeneration: 2}");
      }
    }
    createRolledOut(operator, first);

    assertThat(reconcileWithImage(operator, first, "app:2").shouldRestart()).isTrue();
  }

  @Test
  void atMostWorksForAnOperatorRestrictedToOneNamespace() {
    try (KubernetesClient restricted = restrictedTo("['*']")) {
      Hygiene operator =
          Hygiene.builder(restricted, namespace).rollPolicy(RollPolicy.atMost(1)).build();
      createRolledOut(operator, first, second);

      assertThat(
              Stream.of(first, second)
                  .map(workload -> reconcileWithImage(operator, workload, "app:2").isPending()))
          .containsExactly(false, true);
    }
  }

  @Test
  void debounceMergesChangesThatComeCloseTogetherIntoOneRoll() {
    Hygiene operator = requeuing(RollPolicy.debounce(Duration.ofSeconds(10)));
    createRolledOut(operator, first);
    for (String image : List.of("app:2", "app:3", "app:3")) {
      assertThat(reconcileWithImage(operator, first, image).isPending()).isTrue();
      advanceClock(Duration.ofSeconds(6));
    }

    assertThat(delays).map(Duration::toSeconds).containsExactly(10L, 10L, 4L);
    assertThat(reconcileWithImage(operator, first, "app:3").shouldRestart()).isTrue();
    assertThat(reconcileWithImage(operator, first, "app:4").isPending()).isTrue();
  }

  @Test
  void debounceRollsEventuallyEvenIfChangesNeverStop() {
    Hygiene operator = requeuing(RollPolicy.debounce(Duration.ofSeconds(10)));
    createRolledOut(operator, first);

    assertThat(
            IntStream.range(2, 15)
                .filter(
                    tag -> {
                      advanceClock(Duration.ofSeconds(9));
                      return reconcileWithImage(operator, first, "app:" + tag).shouldRestart();
                    }))
        .containsExactly(14);
  }

  @Test
  void withoutARequeueTheWakingHandlerWakesTheOwnerWhenTheWaitEnds() {
    Hygiene operator = with(RollPolicy.debounce(Duration.ofMillis(50))).build();
    Queue<OwnerName> woken = new ConcurrentLinkedQueue<>();
    operator.waking(woken::add);
    createRolledOut(operator, first);
    reconcileWithImage(operator, first, "app:2");

    await().untilAsserted(() -> assertThat(woken).map(OwnerName::name).containsExactly("one"));
    assertThat(listener.warnings).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "11:00-13:00 | 0",
        "Fri 12:00-24:00 | 0",
        "Thu 22:00-12:01 | 0",
        "10:00-12:00 | 22",
        "Sat,Sun 02:00-04:00 Europe/Berlin | 13",
        "'\u00a0sunday - Tue  2:00 \u2013 4:00 ' | 38",
        "Mon-Thu 00:00-00:00 | 60"
      })
  void aRollWaitsUntilItsWindowOpens(String window, int hours) {
    Hygiene operator = requeuing(RollPolicy.window(window));
    createRolledOut(operator, first);
    now.set(FRIDAY_NOON);

    assertThat(reconcileWithImage(operator, first, "app:2").isPending()).isEqualTo(hours > 0);
    assertThat(delays).isEqualTo(hours == 0 ? List.of() : List.of(Duration.ofHours(hours)));
    advanceClock(Duration.ofHours(hours));
    reconcileWithImage(requeuing(RollPolicy.window(window)), first, "app:2");
    assertThat(Fixtures.container(live(first)).getImage()).isEqualTo("app:2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"weekends", "25:00-26:00", "Sa 02:00-04:00", "02:00-04:00 Mars/Olympus"})
  void aMalformedWindowThrowsIfConstantAndHoldsTheRollIfReadFromTheOwner(String window) {
    Hygiene operator = requeuing(RollPolicy.window(anyOwner -> window));
    createRolledOut(operator, first);

    assertThatThrownBy(() -> RollPolicy.window(window))
        .hasMessageContainingAll(window, "Write it like");
    assertThat(reconcileWithImage(operator, first, "app:2").waitReason()).contains("malformed");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWindowCanExemptRollsCausedByTheUsersEditOfTheOwner(boolean operatorRestarts) {
    RollPolicy policy = RollPolicy.window("Sun 02:00-04:00").onlyIf(roll -> !roll.followsEdit());
    Hygiene old = requeuing(policy);
    createRolledOut(old, first);
    patchStatusAs(namespace, owner, "{observedGeneration: 1}");
    now.set(FRIDAY_NOON);
    Hygiene operator = operatorRestarts ? requeuing(policy) : old;

    assertThat(reconcileWithImage(operator, first, "app:upgraded").isPending()).isTrue();
    editOwner();
    assertThat(reconcileWithImage(operator, first, "app:edited").shouldRestart()).isTrue();
  }

  @Test
  void aCustomPolicyReceivesTheRollAndIsNotCalledOnIdlePasses() {
    List<String> asked = new ArrayList<>();
    Hygiene operator =
        requeuing(
            roll -> {
              asked.add(roll + " of " + roll.owner().orElseThrow().getMetadata().getName());
              return Optional.of(
                  new RollPolicy.Wait("nobody has approved it", Duration.ofMinutes(5)));
            });
    createRolledOut(operator, first);
    reconcileWithImage(operator, first, "app:1");

    assertThat(reconcileWithImage(operator, first, "app:2").toString())
        .endsWith("It waits because nobody has approved it");
    assertThat(asked).singleElement().asString().contains("/first", "image", "of one");
  }
}

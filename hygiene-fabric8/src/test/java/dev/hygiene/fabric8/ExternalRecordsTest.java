package dev.hygiene.fabric8;

import static dev.hygiene.fabric8.ChildOption.after;
import static dev.hygiene.fabric8.ChildOption.generated;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.hygiene.core.restart.NoRestart;
import dev.hygiene.fabric8.internal.model.Names;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Records in a system outside the cluster are kept in step, with no needless call. */
class ExternalRecordsTest extends WithOwner {
  /** Ends a pass as a killed process does: no handler catches it, so nothing more is written. */
  private static final class Crash extends Error {
    private static final long serialVersionUID = 1L;
  }

  private final Map<String, Object> zone = new HashMap<>();
  private final List<String> calls = new ArrayList<>();
  private final List<String> requeued = new ArrayList<>();

  /** Runs before and after each call, and before each write to the server. */
  private Consumer<String> step = key -> {};

  // Owners of other tests are on the same server, so this test's system has a name of its own.
  private final ExternalSystem<Object> dns =
      ExternalSystem.of(
          "dns-" + namespace,
          (key, value) -> call("put", key, () -> zone.put(key, value)),
          key -> call("remove", key, () -> zone.remove(key)));

  private final Hygiene running = started();

  private void call(String verb, String key, Runnable effect) {
    step.accept(key);
    calls.add(verb + " " + key);
    effect.run();
    step.accept(key);
  }

  private Hygiene started() {
    return operator()
        .externalSystem(dns)
        .requeue((object, delay) -> requeued.add(object.getMetadata().getName() + " " + delay))
        .build();
  }

  private ChildrenResult want(Hygiene operator, HasMetadata who, Map<String, Object> records) {
    return operator.applyChildren(live(who), Children.of().add(dns.records(records)));
  }

  private List<String> callsFor(Hygiene operator, Map<String, Object> records) {
    calls.clear();
    want(operator, owner, records);
    return List.copyOf(calls);
  }

  private Map<String, String> annotations() {
    return live(owner).getMetadata().getAnnotations();
  }

  @Test
  void onlyWhatIsAddedChangedOrDroppedIsCalledForAlsoAcrossARestart() {
    assertThat(callsFor(running, Map.of("a", 1, "b", 1, "c", 1)))
        .containsExactly("put a", "put b", "put c");
    HasMetadata current = live(owner);
    assertThat(
            sentBy(
                () ->
                    running.applyChildren(
                        current, Children.of().add(dns.records(Map.of("a", 1, "b", 1, "c", 1))))))
        .isEmpty();
    assertThat(
            writtenBy(
                () -> assertThat(callsFor(started(), Map.of("a", 1, "b", 1, "c", 1))).isEmpty()))
        .isEmpty();

    assertThat(callsFor(started(), Map.of("b", 2, "c", 1, "d, =/é?", 1)))
        .containsExactly("put b", "put d, =/é?", "remove a");
    assertThat(live(owner).getMetadata().getGeneration()).isEqualTo(1);

    reconcile(started());
    assertThat(zone).isEmpty();
    assertThat(live(owner).getFinalizers()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"goes on", "is taken back", "is deleted"})
  void aCrashAtAnyPointLosesNoRecordAndLeavesNoneBehind(String edit) {
    Map<String, Object> before = Map.of("changed", 1, "dropped", 1, "same", 1);
    Map<String, Object> after = Map.of("changed", 2, "added", 1, "same", 1);
    try (KubernetesClient mortal = clientWith(request -> step.accept(""))) {
      int point = 0;
      for (boolean crashed = true; crashed; point++) {
        HasMetadata who = createAs("user", named("owner-" + point, a.gadget(API, "{}")));
        want(started(), who, before);
        AtomicInteger stepsLeft = new AtomicInteger(point);
        step =
            key -> {
              if (stepsLeft.getAndDecrement() <= 0) {
                throw new Crash();
              }
            };
        crashed =
            catchThrowable(
                    () ->
                        want(
                            Hygiene.builder(mortal, MANAGER).externalSystem(dns).build(),
                            who,
                            after))
                != null;
        step = key -> {};
        calls.clear();

        if (!edit.equals("is deleted")) {
          Map<String, Object> wanted = edit.equals("goes on") ? after : before;
          want(started(), who, wanted);
          assertThat(zone).as("after a crash at step " + point).isEqualTo(wanted);
          assertThat(calls).doesNotContain("put same");
        }
        delete(who);
        started().cleanUpChildren(live(who));
        assertThat(zone).isEmpty();
        assertThat(live(who)).isNull();
      }
      assertThat(point).isGreaterThan(8);
    }
  }

  @Test
  void aPutThatFailsStopsTheRemovalsButNoOtherPutAndItsRetriesCostNoWrite() {
    callsFor(running, Map.of("old", 1));
    IllegalStateException locked = new IllegalStateException("request 4711 with hunter2");
    step =
        key -> {
          if (key.equals("a")) {
            throw locked;
          }
        };

    assertThatThrownBy(() -> callsFor(running, Map.of("a", 1, "b", 1))).isSameAs(locked);

    assertThat(zone).containsOnlyKeys("b", "old");
    assertThat(Conditions.failed(owner, locked).getMessage())
        .contains("\"a\"", "IllegalStateException")
        .doesNotContain("hunter2");
    assertThat(
            writtenBy(
                () ->
                    assertThatThrownBy(() -> callsFor(running, Map.of("a", 1, "b", 1)))
                        .isSameAs(locked)))
        .isEmpty();
    delete(owner);
    assertThatThrownBy(() -> callsFor(running, Map.of())).isSameAs(locked);
    step = key -> {};
    assertThat(callsFor(running, Map.of("c", 1))).containsExactly("remove a");
    assertThat(live(owner)).isNull();
  }

  @Test
  void aRecordIsPutAgainAtItsMaximumAge() {
    Children children =
        Children.of().add(dns.renewAfter(Duration.ofHours(1)).records(Map.of("a", 1)));
    now.set(now.get().truncatedTo(ChronoUnit.SECONDS));
    reconcile(running, children);
    advanceClock(Duration.ofMinutes(59));
    reconcile(started(), children);
    assertThat(calls).hasSize(1);
    assertThat(requeued).containsExactly("one PT1H", "one PT1M");

    advanceClock(Duration.ofMinutes(1));

    assertThat(writtenBy(() -> reconcile(running, children))).hasSize(1);
    assertThat(calls).hasSize(2);
  }

  @Test
  void aRenewalWaitsForNoGateAndARecordThatFallsDueDuringOneIsNotPassedOver() {
    ExternalSystem<Object> leases = dns.renewAfter(Duration.ofHours(1));
    reconcile(running, Children.of().add(leases.records(Map.of("a", 1))));
    advanceClock(Duration.ofSeconds(5));
    reconcile(running, Children.of().add(leases.records(Map.of("a", 1, "b", 1))));
    advanceClock(Duration.ofSeconds(3596));
    step = key -> advanceClock(Duration.ofSeconds(5));
    calls.clear();

    reconcile(
        running,
        Children.of()
            .add(leases.records(Map.of("a", 1, "b", 1, "c", 1)), ChildOption.held("later")));

    assertThat(calls).containsExactly("put a");
    assertThat(requeued).endsWith("one PT1S");
  }

  @Test
  void aPreviewCallsNothingAndSaysWhatItWould() {
    callsFor(running, Map.of("a", 1));
    String version = live(owner).getMetadata().getResourceVersion();
    Hygiene preview = operator().externalSystem(dns).observeOnly().build();

    assertThat(want(preview, owner, Map.of("b", 1)))
        .asString()
        .contains("\"b\"", "put: it is new", "removed: it is no longer wanted");
    assertThat(live(owner).getMetadata().getResourceVersion()).isEqualTo(version);
    delete(owner);
    preview.cleanUpChildren(live(owner));

    assertThat(calls).containsExactly("put a");
    assertThat(live(owner)).isNotNull();
  }

  @Test
  void recordsCanWaitForAChildAndNoCallIsMadeForAnOutdatedOwner() {
    Job job = job("image: app");
    Children children = Children.of(job).add(dns.records(Map.of("a", 1)), after(job));
    assertThat(reconcile(running, children).ready().getMessage())
        .contains("waits: it comes after Job");
    complete(job);
    HasMetadata outdated = live(owner);
    editOwner();

    assertThat(running.applyChildren(outdated, children).ready().getMessage())
        .contains("its owner has changed");
    assertThat(calls).isEmpty();
    assertThat(reconcile(running, children).ready().getStatus()).isEqualTo("True");
    assertThat(calls).containsExactly("put a");
  }

  @Test
  void anAnnotationThatIsWipedIsStoredAgainWithoutACall() {
    callsFor(running, Map.of("a", 1, "b", 1));
    patchAs("argocd", owner, "metadata: {annotations: null, finalizers: null}");

    assertThat(callsFor(running, Map.of("a", 1))).containsExactly("remove b");
    assertThat(live(owner).getFinalizers()).hasSize(1);
    assertThat(callsFor(started(), Map.of("a", 1))).isEmpty();
  }

  @Test
  void deletingAnOwnerWhoseAnnotationWasWipedWhileTheOperatorWasDownWarnsOfLeftovers() {
    callsFor(running, Map.of("a", 1));
    patchAs("argocd", owner, "metadata: {annotations: null}");
    delete(owner);

    started().cleanUpChildren(live(owner));

    assertThat(listener.warnings).anyMatch(warning -> warning.contains("Look there for leftovers"));
    assertThat(exists(owner)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anOldAnnotationThatGitKeepsPuttingBackHidesNoChangeAndStartsNoLoop(boolean restart) {
    callsFor(running, Map.of("a", 1));
    var exported = a.gadget(API, "{size: 1}");
    exported.getMetadata().setAnnotations(annotations());
    callsFor(running, Map.of("a", 2));
    applyAs("flux", exported);

    assertThat(callsFor(restart ? started() : running, Map.of("a", 1))).containsExactly("put a");
    applyAs("flux", exported);
    assertThat(writtenBy(() -> assertThat(callsFor(started(), Map.of("a", 1))).isEmpty()))
        .isEmpty();
  }

  @Test
  void aCopyOfAnOwnerInheritsNoRecord() {
    callsFor(running, Map.of("a", 1));
    var copy = named("copy", a.gadget(API, "{}"));
    copy.getMetadata().setAnnotations(annotations());

    want(running, createAs("user", copy), Map.of());

    assertThat(zone).containsKey("a");
  }

  @Test
  void aRecordStaysWhileAnotherOwnerWantsItAndEndsWithThatOwnersValue() {
    HasMetadata second = anotherOwner();
    want(running, second, Map.of("a", 1, "b", 1));
    callsFor(running, Map.of("a", 1, "b", 2));
    delete(owner);

    assertThat(callsFor(started(), Map.of())).isEmpty();
    assertThat(requeued).containsExactly("two PT1S");
    want(running, second, Map.of("a", 1, "b", 1));
    assertThat(calls).containsExactly("put b");
    assertThat(zone).isEqualTo(Map.of("a", 1, "b", 1));
  }

  @Test
  void eachSetHasRecordsOfItsOwn() {
    reconcile(running, Children.of().add(dns.records(Map.of("a", 1, "b", 1))).named("first"));
    callsFor(running, Map.of("b", 1));

    reconcile(running, Children.of().named("first"));

    assertThat(zone).containsOnlyKeys("b");
  }

  @Test
  void recordsOfAnEarlierVersionAreAdoptedOnceAndAbandonedOnesStay() {
    Children adopting =
        Children.of()
            .add(dns.records(Map.of("a", 1, "b", 2)).adopting(Map.of("a", 1, "b", 1, "c", 1)));

    reconcile(running, adopting);
    reconcile(started(), adopting);
    reconcile(running, Children.of().add(dns.abandoned()));

    assertThat(calls).containsExactly("put b", "remove c");
    assertThat(live(owner).getFinalizers()).isEmpty();
  }

  record Login(String user, String password) {}

  record Account(Set<String> roles, Secret login, @NoRestart int quota) {}

  @Test
  void noDigestConfirmsAGuessAtAPassword() {
    Secret stored = createAs("user", a.secret("stringData: {password: hunter2}"));
    for (Object guessable :
        List.of(new Login("app", "hunter2"), a.secret("stringData: {password: hunter2}"))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> callsFor(running, Map.of("a", guessable)))
          .withMessageContaining("ExternalSystem.key")
          .withMessageNotContaining("hunter2");
    }
    Secret guess = stored.edit().editMetadata().withUid("unknown").endMetadata().build();
    Function<ExternalSystem<Object>, Function<Object, Object>> digest =
        system -> value -> system.provider().digestsOf(Names.of(owner), Map.of("a", value));

    assertThat(digest.apply(dns).apply(stored)).isNotEqualTo(digest.apply(dns).apply(guess));
    assertThat(digest.apply(dns.key(new byte[16])).apply("hunter2"))
        .isNotEqualTo(digest.apply(dns).apply("hunter2"));
    callsFor(running, Map.of("a", stored));
    assertThat(annotations().toString()).doesNotContain("hunter2", stored.getMetadata().getUid());
  }

  @Test
  void everyPartOfAValueCountsButTheOrderOfASetAndAnObjectsMetadata() {
    Secret secret = createAs("user", a.secret("stringData: {password: one}"));
    callsFor(running, Map.of("a", new Account(new LinkedHashSet<>(List.of("r", "w")), secret, 1)));
    Set<String> roles = new LinkedHashSet<>(List.of("w", "r"));
    Secret labelled = patchAs("user", secret, "metadata: {labels: {x: z}}");

    assertThat(callsFor(running, Map.of("a", new Account(roles, labelled, 1)))).isEmpty();
    assertThat(callsFor(running, Map.of("a", new Account(roles, labelled, 2)))).hasSize(1);
    assertThat(
            callsFor(
                running,
                Map.of(
                    "a",
                    new Account(roles, patchAs("user", secret, "stringData: {password: two}"), 2))))
        .hasSize(1);
  }

  @Test
  void aListThatCouldNotBeKeptIsRefusedBeforeAnyWrite() {
    Map<String, Object> many =
        IntStream.range(0, 2000).boxed().collect(Collectors.toMap(i -> "host-" + i, i -> i));

    assertThat(
            writtenBy(
                () -> {
                  assertThatIllegalArgumentException()
                      .isThrownBy(() -> callsFor(hygiene, Map.of("a", 1)))
                      .withMessageContaining("Call externalSystem");
                  assertThatIllegalArgumentException()
                      .isThrownBy(() -> callsFor(running, many))
                      .withMessageContaining("100 KiB");
                  assertThatIllegalArgumentException()
                      .isThrownBy(() -> Children.of().add(dns.records(Map.of()), generated()));
                }))
        .isEmpty();
  }

  @Test
  void anOwnerIsNotReleasedByAnOperatorThatCannotRemoveItsRecords() {
    callsFor(running, Map.of("a", 1));
    delete(owner);

    assertThatIllegalStateException()
        .isThrownBy(() -> hygiene.cleanUpChildren(live(owner)))
        .withMessageContaining("externalSystem");
    assertThat(live(owner)).isNotNull();
  }
}

package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Lost responses, server errors, a server restart and concurrent callers neither lose nor repeat a
 * change.
 */
class FaultsTest extends OnRealServer {
  private static RestartHash hash(Object value) {
    return RestartHash.builder().add("config", value).build();
  }

  @Test
  void aChangeWhoseResponseWasLostCanStillBeReverted() throws IOException {
    try (var network = new FaultyNetwork(admin, 0)) {
      Hygiene flaky = Hygiene.create(network.client(), MANAGER);
      var cached = flaky.apply(a.config("{mode: a}")).resource();
      network.loseReplies(2);
      assertThatThrownBy(() -> flaky.apply(a.config("{mode: b}"), cached))
          .isInstanceOf(KubernetesClientException.class);
      assertThat(live(cached).getData()).containsEntry("mode", "b");

      flaky.apply(a.config("{mode: a}"), cached);

      assertThat(live(cached).getData()).containsEntry("mode", "a");
    }
  }

  @Test
  void aServerThatCannotApplyGetsAnErrorThatNamesTheRealOneForTests() throws IOException {
    try (var network = new FaultyNetwork(admin, 0)) {
      network.refuse(415, 1);

      assertThatThrownBy(() -> Hygiene.create(network.client(), MANAGER).apply(a.config("{a: b}")))
          .hasMessageContainingAll("ConfigMap", "mock server", "@EnableControlPlane");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 409, 429, 500})
  void aTransientErrorIsRetriedAndTheWorkloadRollsExactlyOnce(int code) throws IOException {
    try (var network = new FaultyNetwork(admin, 3)) {
      Hygiene flaky = Hygiene.create(network.client(), MANAGER);
      var cached = flaky.apply(a.deployment(), null, hash("a")).resource();
      network.refuse(code, code < 0 ? 1 : 3);

      var after = flaky.apply(a.deployment(), cached, hash("b")).resource();

      assertThat(network.allFaultsHappened()).isTrue();
      assertThat(after.getMetadata().getGeneration()).isEqualTo(2);
      assertThat(hash("b").decide(live(after)).shouldRestart()).isFalse();
    }
  }

  @ParameterizedTest
  @CsvSource({"403,1", "409,10", "429,2", "500,2"})
  void aPersistentErrorIsThrownAndTheNextReconcileRollsOnce(int code, int attempts)
      throws IOException {
    try (var network = new FaultyNetwork(admin, 0)) {
      Hygiene flaky = Hygiene.create(network.client(), MANAGER);
      var cached = flaky.apply(a.deployment(), null, hash("a")).resource();
      network.refuse(code, attempts);

      assertThatThrownBy(() -> flaky.apply(a.deployment(), cached, hash("b")))
          .isInstanceOfSatisfying(
              KubernetesClientException.class, e -> assertThat(e.getCode()).isEqualTo(code));

      assertThat(flaky.apply(a.deployment(), cached, hash("b")).restart().shouldRestart()).isTrue();
      assertThat(live(cached).getMetadata().getGeneration()).isEqualTo(2);
    }
  }

  @Test
  void eachEditRollsOnceWhileTheApiServerRestarts() throws Exception {
    try (ControlPlane plane = ControlPlane.start()) {
      Fixtures own = new Fixtures(plane.newNamespace());
      Hygiene operator = Hygiene.create(plane.client(), MANAGER);
      operator.apply(own.deployment(), null, hash(0));
      AtomicBoolean back = new AtomicBoolean();
      AtomicInteger edits = new AtomicInteger();

      Threads.together(
          2,
          thread -> {
            if (thread == 0) {
              plane.restartApiServer();
              back.set(true);
            }
            while (thread == 1 && (!back.get() || edits.get() < 3)) {
              RestartHash next = hash(edits.incrementAndGet());
              await()
                  .atMost(Duration.ofMinutes(2))
                  .ignoreException(KubernetesClientException.class)
                  .until(() -> operator.apply(own.deployment(), null, next) != null);
            }
          });

      var after = plane.client().resource(own.deployment()).get();
      assertThat(after.getMetadata().getGeneration())
          .as("one roll for each edit")
          .isEqualTo(1L + edits.get());
      assertThat(hash(edits.get()).decide(after).shouldRestart()).isFalse();
    }
  }

  @Test
  void sixteenThreadsWithOneChangeRollOnce() throws Exception {
    var cached = hygiene.apply(a.deployment(), null, hash("a")).resource();
    log.clear();

    Threads.together(16, thread -> hygiene.apply(a.deployment(), cached, hash("b")));

    assertThat(log.writes()).hasSize(1);
    assertThat(live(cached).getMetadata().getGeneration()).isEqualTo(2);
  }

  @Test
  void afterSixteenThreadsWriteDifferentValuesOnlyTheStoredOneShowsNoDrift() throws Exception {
    var cached = hygiene.apply(a.config("{writer: none}")).resource();

    Threads.together(
        16,
        thread ->
            IntStream.range(0, 3)
                .forEach(round -> hygiene.apply(a.config("{writer: t" + thread + "}"), cached)));

    String stored = live(cached).getData().get("writer");
    for (int thread = 0; thread < 16; thread++) {
      assertThat(hygiene.drift(a.config("{writer: t" + thread + "}"), cached).isEmpty())
          .isEqualTo(stored.equals("t" + thread));
    }
  }

  @Test
  void aRollWhoseResponseWasLostIsReportedAndNotRepeatedAfterScaling() throws IOException {
    try (var network = new FaultyNetwork(admin, 0)) {
      Hygiene flaky = Hygiene.create(network.client(), MANAGER);
      hygiene.apply(a.config("{k: a}"));
      hygiene.apply(a.deployment(), null, hash(a.config("{k: a}")));
      admin.resource(a.deployment()).scale(3);
      flaky.apply(a.config("{k: b}"));

      network.loseReplies(1);
      var result = flaky.apply(a.deployment(), null, hash(a.config("{k: b}")));

      assertThat(result.outcome()).isEqualTo(Outcome.UPDATED);
      assertThat(result.restart().reasons()).containsExactly("ConfigMap config changed");
      assertThat(result.resource().getMetadata().getGeneration()).isEqualTo(3);
    }
  }

  @Test
  void eachRetryWaitsAsLongAsTheServerAsks() throws IOException {
    try (var network = new FaultyNetwork(admin, 3)) {
      network.askToWait(1);
      network.refuse(429, 2);
      long start = System.nanoTime();

      Hygiene.create(network.client(), MANAGER).apply(a.config("{}"));

      assertThat(Duration.ofNanos(System.nanoTime() - start))
          .isGreaterThanOrEqualTo(Duration.ofSeconds(2));
    }
  }
}

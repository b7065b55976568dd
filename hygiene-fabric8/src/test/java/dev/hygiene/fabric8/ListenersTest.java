package dev.hygiene.fabric8;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.fabric8.listen.HygieneListener;
import dev.hygiene.fabric8.listen.KubernetesEvents;
import dev.hygiene.fabric8.listen.MicrometerListener;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The built-in listeners: the log, Kubernetes Events and Micrometer metrics. */
class ListenersTest extends OnRealServer {
  private List<Event> events(String in) {
    return admin.v1().events().inNamespace(in).list().getItems();
  }

  private static String logOf(Runnable action) {
    PrintStream stderr = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      action.run();
    } finally {
      System.setErr(stderr);
    }
    return log.toString(UTF_8);
  }

  private void fight(Hygiene operator) {
    for (int round = 0; round < 4; round++) {
      operator.apply(a.config("{a: b}"));
      patchAs("rival", a.config("{}"), "data: {a: c}");
    }
  }

  @Test
  void anUpdateLogsOneLineWithTheChangeAndAnIdlePassLogsNothing() {
    hygiene.apply(a.config("{a: b}"));

    assertThat(logOf(() -> hygiene.apply(a.config("{a: \"c\\nforged line\"}"))))
        .hasLineCount(1)
        .contains("ConfigMap " + namespace + "/config updated: .data.a \"b\" -> ");
    assertThat(logOf(() -> restarted().apply(a.config("{a: \"c\\nforged line\"}")))).isEmpty();
  }

  @Test
  void aFailingListenerFailsNeitherTheReconcileNorTheNextListener() {
    HygieneListener failing =
        new HygieneListener() {
          @Override
          public void written(HasMetadata object, Outcome outcome, List<Change> changes) {
            throw new IllegalStateException("broken listener");
          }
        };

    assertThat(
            logOf(
                () ->
                    Hygiene.builder(client, MANAGER)
                        .listener(failing)
                        .listener(listener)
                        .build()
                        .apply(a.config("{a: b}"))))
        .contains("broken listener");
    assertThat(listener.writes).containsExactly(Outcome.CREATED);
  }

  @Test
  void aFightCreatesOneEventOnTheObjectEvenAcrossAnOperatorRestart() {
    for (int start = 0; start < 2; start++) {
      fight(operator().listener(new KubernetesEvents(admin, MANAGER)).build());
    }

    assertThat(listener.fights).hasSize(2);
    assertThat(events(namespace))
        .singleElement()
        .satisfies(
            event -> {
              assertThat(event.getType()).isEqualTo("Warning");
              assertThat(event.getMessage()).contains(".data.a", "rival");
              assertThat(event.getInvolvedObject().getUid())
                  .isEqualTo(live(a.config("{}")).getMetadata().getUid());
            });
  }

  @Test
  void eachRollCreatesItsOwnEvent() {
    Hygiene operator =
        operator().listener(new KubernetesEvents(admin, "example.com/my-operator")).build();
    for (int edit = 0; edit < 3; edit++) {
      operator.apply(
          a.deployment(),
          null,
          RestartHash.builder().add("config", a.config("{a: v" + edit + "}")).build());
    }

    assertThat(events(namespace))
        .extracting(Event::getMessage)
        .containsExactly("restart: ConfigMap config changed", "restart: ConfigMap config changed");
  }

  @Test
  void eventsAreLimitedInNumberAndTruncatedToWhatTheApiAccepts() {
    var role =
        applyAs(
            "user",
            a.generic(
                "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: 'System:%s'}}"
                    .formatted(namespace)));
    KubernetesEvents events = new KubernetesEvents(admin, MANAGER);

    IntStream.range(0, 40).forEach(i -> events.warning(role, i + "\ud83d\ude80".repeat(1000)));

    assertThat(events("default"))
        .filteredOn(event -> event.getInvolvedObject().getUid().equals(role.getMetadata().getUid()))
        .hasSize(25)
        .allSatisfy(event -> assertThat(event.getMessage()).endsWith("\ud83d\ude80"));
  }

  @Test
  void metricsCountByControllerAndKindAndNeverByObject() {
    var registry = new SimpleMeterRegistry();
    Hygiene operator =
        operator().controllerName("web").listener(new MicrometerListener(registry)).build();
    operator.apply(a.config("{a: b}"));

    fight(operator);

    assertThat(
            registry
                .counter(
                    "hygiene.writes",
                    "controller",
                    "web",
                    "kind",
                    "ConfigMap",
                    "outcome",
                    "updated")
                .count())
        .isEqualTo(3);
    assertThat(
            registry
                .counter(
                    "hygiene.skips",
                    "controller",
                    "web",
                    "kind",
                    "ConfigMap",
                    "outcome",
                    "unchanged")
                .count())
        .isEqualTo(1);
    assertThat(registry.counter("hygiene.fights", "controller", "web", "kind", "ConfigMap").count())
        .isEqualTo(1);
    assertThat(registry.getMeters())
        .flatMap(meter -> meter.getId().getTags())
        .map(Tag::getKey)
        .containsOnly("controller", "kind", "outcome");
  }
}

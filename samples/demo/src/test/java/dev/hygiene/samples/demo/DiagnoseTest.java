package dev.hygiene.samples.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.hygiene.check.diagnose.DiagnoseCommand;
import dev.hygiene.samples.demo.naive.NaiveSyncOperator;
import dev.hygiene.samples.demo.naive.NaiveTunnelOperator;
import dev.hygiene.samples.demo.naive.PlainKafkaOperator;
import dev.hygiene.samples.kafka.KafkaOperator;
import dev.hygiene.samples.tunnel.TunnelOperator;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.GitOpsTool;
import dev.hygiene.test.Scenario;
import dev.hygiene.test.ScenarioExtension;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The diagnose command finds the naive operators' faults, and none in the samples. */
@ExtendWith(ScenarioExtension.class)
class DiagnoseTest {
  private static final Path TUNNEL = Path.of("../tunnel-binding/deploy");
  private static final Path KAFKA = Path.of("../kafka/deploy");

  @Test
  void theNaiveTunnelOperatorWritesDefaults(Scenario scenario) {
    start(
        scenario,
        TUNNEL,
        (client, namespace) -> NaiveTunnelOperator.start(client, new Run.CountingDns()));

    assertThat(findings(scenario, () -> scenario.sync(4, GitOpsTool.FLUX_2)))
        .anyMatch(
            text ->
                text.matches(
                    "(?s)\\[defaults] TunnelBinding \\S+/prerender.*\\.subjects\\[0]\\.spec.*"));
  }

  @Test
  void thePlainKafkaOperatorCopiesStamps(Scenario scenario) {
    start(scenario, KAFKA, Demo.oneAtATime(PlainKafkaOperator::start));
    // It reconciles only when it starts, since a label does not raise the generation.
    Runnable syncsAndRestarts =
        () ->
            Stream.of(GitOpsTool.KUBECTL, GitOpsTool.FLUX_1, GitOpsTool.KUBECTL, GitOpsTool.FLUX_1)
                .forEach(tool -> scenario.churn(1, tool));

    assertThat(findings(scenario, syncsAndRestarts))
        .anyMatch(
            text ->
                text.matches(
                    "(?s)\\[rolling] StatefulSet \\S+/events-kafka, owned by Kafka events"
                        + ".*Follows: Kafka \\S+ \\S+fluxcd.io/sync-gc-mark.*"));
  }

  @Test
  void theNaiveSyncOperatorNeverSettles(Scenario scenario) {
    Demo.withRoom(scenario).apply(Path.of("deploy"));
    Runnable loop =
        () ->
            assertThatThrownBy(
                    () ->
                        scenario.startOperator(
                            (client, namespace) -> NaiveSyncOperator.start(client)))
                .isInstanceOf(Scenario.NotSettledError.class);

    assertThat(findings(scenario, loop))
        .singleElement()
        .asString()
        .contains("[churn] Application", ".status.syncedAt", "CRD");
  }

  @Test
  void theTunnelSampleHasNoFinding(Scenario scenario) {
    start(
        scenario,
        TUNNEL,
        (client, namespace) -> TunnelOperator.start(client, namespace, new Run.CountingDns()));

    assertThat(findings(scenario, () -> syncsAndAnEdit(scenario, TUNNEL))).isEmpty();
  }

  @Test
  void theKafkaSampleHasNoFinding(Scenario scenario) {
    start(scenario, KAFKA, Demo.oneAtATime(KafkaOperator::start));

    assertThat(findings(scenario, () -> syncsAndAnEdit(scenario, KAFKA))).isEmpty();
  }

  private static void syncsAndAnEdit(Scenario scenario, Path deploy) {
    scenario.sync(4 * GitOpsTool.values().length, GitOpsTool.values());
    scenario.apply(deploy.resolve("example-edited"));
  }

  private static void start(Scenario scenario, Path deploy, Scenario.Operator operator) {
    Demo.withRoom(scenario).readyWorkloads().installCrds(deploy.resolve("crds"));
    scenario.applyWith(GitOpsTool.FLUX_1).apply(deploy.resolve("example"));
    scenario.startOperator(operator);
  }

  /** The findings in the scenario's namespace. Those from the metrics count other tests' writes. */
  private static List<String> findings(Scenario scenario, Runnable whileItWatches) {
    var out = new StringWriter();
    var err = new StringWriter();
    var stop = new CompletableFuture<Boolean>();
    String[] args = {
      "--kubeconfig=" + ControlPlane.shared().kubeconfig(), "-n", scenario.namespace(), "--for=1h"
    };
    var code =
        Demo.inBackground(
            () -> DiagnoseCommand.run(new PrintWriter(out), new PrintWriter(err), stop, args));
    try {
      await()
          .atMost(Duration.ofMinutes(3))
          .until(() -> code.isDone() || err.toString().contains("Watching"));
      whileItWatches.run();
    } finally {
      stop.complete(true);
    }
    assertThat(code.join()).as(err.toString()).isIn(0, 1);
    return Stream.of(out.toString().split("\n\n", -1))
        .filter(text -> text.startsWith("[") && text.contains(" " + scenario.namespace() + "/"))
        .toList();
  }
}

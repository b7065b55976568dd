package dev.hygiene.samples.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.hygiene.samples.demo.naive.NaiveSyncOperator;
import dev.hygiene.samples.demo.naive.NaiveTunnelOperator;
import dev.hygiene.samples.demo.naive.PlainKafkaOperator;
import dev.hygiene.test.Activity;
import dev.hygiene.test.GitOpsTool;
import dev.hygiene.test.HygieneRules;
import dev.hygiene.test.Scenario;
import dev.hygiene.test.ScenarioExtension;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The kit and the rules must catch each fault, and say what causes it. */
@ExtendWith(ScenarioExtension.class)
class NaiveOperatorsFailTest {
  private static final Path TUNNEL = Path.of("../tunnel-binding/deploy");
  private static final Path KAFKA = Path.of("../kafka/deploy");

  @Test
  void defaultsWrittenBack(Scenario scenario) {
    Demo.withRoom(scenario)
        .installCrds(TUNNEL.resolve("crds"))
        .applyWith(GitOpsTool.FLUX_2)
        .apply(TUNNEL.resolve("example"));
    scenario.startOperator(
        (client, namespace) -> NaiveTunnelOperator.start(client, new Run.CountingDns()));
    Activity activity = scenario.sync(3, GitOpsTool.FLUX_2);

    assertThatThrownBy(activity::assertQuiet)
        .hasMessageContaining("never send the whole object back")
        .hasMessageContaining("TunnelBinding/prerender .subjects");
    // Each sync takes the defaults out of both bindings, and the operator puts them back.
    assertThat(activity.generations()).isGreaterThan(3);
  }

  @Test
  void theChecksumLabelOfEarlyFlux2ReachesThePods(Scenario scenario) {
    startPlainKafka(scenario, GitOpsTool.FLUX_2_EARLY);
    Activity activity = scenario.churn(2, GitOpsTool.FLUX_2_EARLY);

    assertThatThrownBy(activity::assertQuiet)
        .hasMessageContaining("A tool's stamp was copied to a child")
        .message()
        .containsPattern(
            "x StatefulSet/events-kafka: .spec.template.metadata.labels.*kustomize.toolkit.fluxcd.io/checksum");
  }

  @Test
  void flux1AndKubectlTakeTurns(Scenario scenario) {
    startPlainKafka(scenario, GitOpsTool.FLUX_1);
    Activity activity = scenario.churn(3, GitOpsTool.KUBECTL, GitOpsTool.FLUX_1);

    assertThatThrownBy(activity::assertQuiet)
        .hasMessageContaining("A tool's stamp was copied to a child")
        .message()
        .containsPattern("x StatefulSet/events-kafka: .*fluxcd.io/sync-gc-mark")
        .containsPattern("x StatefulSet/events-zookeeper: .*fluxcd.io/sync-gc-mark");
  }

  @Test
  void aStatusWriteNeverSticks(Scenario scenario) {
    Demo.withRoom(scenario).apply(Path.of("deploy"));

    assertThatThrownBy(
            () -> scenario.startOperator((client, namespace) -> NaiveSyncOperator.start(client)))
        .isInstanceOf(Scenario.NotSettledError.class)
        .hasMessageContaining("Not in the installed CRD")
        .hasMessageContaining(".status.trackingId");
  }

  @Test
  void theRulesRejectTheCode() {
    var classes = new ClassFileImporter().importPackagesOf(NaiveTunnelOperator.class);

    assertThatThrownBy(() -> HygieneRules.all().check(classes))
        .hasMessageContainingAll(
            "noTlsVerify",
            "proxyAddress",
            "subjects",
            "NaiveTunnelOperator.reconcile",
            "NaiveTunnelOperator.apply");
  }

  static void startPlainKafka(Scenario scenario, GitOpsTool tool) {
    Demo.withRoom(scenario).installCrds(KAFKA.resolve("crds"));
    scenario.applyWith(tool).apply(KAFKA.resolve("example"));
    scenario.startOperator(Demo.oneAtATime(PlainKafkaOperator::start));
  }
}

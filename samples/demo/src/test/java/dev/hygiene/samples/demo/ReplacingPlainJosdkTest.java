package dev.hygiene.samples.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.samples.kafka.KafkaOperator;
import dev.hygiene.test.GitOpsTool;
import dev.hygiene.test.Scenario;
import dev.hygiene.test.ScenarioExtension;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ScenarioExtension.class)
class ReplacingPlainJosdkTest {
  private static final Path EDITED = Path.of("../kafka/deploy/example-edited");
  private static final String BROKERS = "StatefulSet/events-kafka";
  private static final String CHECKSUM = "kustomize.toolkit.fluxcd.io/checksum";

  @Test
  void theSwitchRollsNothingAndTheNextEditRollsOnce(Scenario scenario) {
    NaiveOperatorsFailTest.startPlainKafka(scenario, GitOpsTool.FLUX_2_EARLY);
    scenario.sync(1, GitOpsTool.FLUX_2_EARLY);
    PodTemplateSpec stamped = brokerPods(scenario);
    assertThat(stamped.getMetadata().getLabels()).containsKey(CHECKSUM);

    scenario
        .startOperator(Demo.oneAtATime(KafkaOperator::start))
        .assertRollouts()
        .assertDocumentsUnchanged();
    assertThat(brokerPods(scenario)).isEqualTo(stamped);
    scenario.churn(2, GitOpsTool.FLUX_2_EARLY).assertNoWrites().assertRollouts();

    scenario.apply(EDITED).assertRollouts(BROKERS);
    assertThat(brokerPods(scenario).getMetadata().getLabels())
        .containsKey("team")
        .doesNotContainKey(CHECKSUM);
  }

  @Test
  void anEditMadeDuringTheSwitchIsNotMissed(Scenario scenario) {
    NaiveOperatorsFailTest.startPlainKafka(scenario, GitOpsTool.FLUX_2_EARLY);
    scenario.stopOperator().apply(EDITED);

    scenario.startOperator(Demo.oneAtATime(KafkaOperator::start)).assertRollouts(BROKERS);
  }

  private static PodTemplateSpec brokerPods(Scenario scenario) {
    var sets = scenario.client().apps().statefulSets().inNamespace(scenario.namespace());
    return sets.withName("events-kafka").require().getSpec().getTemplate();
  }
}

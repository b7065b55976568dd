package dev.hygiene.samples.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.samples.demo.naive.Main;
import dev.hygiene.samples.kafka.KafkaOperator;
import dev.hygiene.test.check.Finding;
import dev.hygiene.test.check.OperatorCheck;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckingProcessesTest {
  @Test
  void theKafkaSamplePasses() {
    List<String> command = Jvm.command(KafkaOperator.class);
    Path deploy = Path.of("../kafka/deploy");

    OperatorCheck.of(command)
        .crds(deploy.resolve("crds"))
        .apply(deploy.resolve("example"))
        .edit(deploy.resolve("example-edited"))
        .role(deploy.resolve("operator"))
        .run()
        .assertPassed();
  }

  @ParameterizedTest
  @CsvSource({
    "tunnel, ../tunnel-binding/deploy/crds, ../tunnel-binding/deploy/example, altered the user's document",
    "kafka, ../kafka/deploy/crds, ../kafka/deploy/example, stamp was copied",
    "sync, deploy, deploy, did not settle"
  })
  void eachNaiveOperatorFailsForItsOwnReason(
      String name, Path crds, Path manifests, String reason) {
    OperatorCheck check =
        OperatorCheck.of(Jvm.command(Main.class, name)).crds(crds).apply(manifests);

    assertThat(check.only("settle").run().findings())
        .map(Finding::summary)
        .anyMatch(summary -> summary.contains(reason));
  }
}

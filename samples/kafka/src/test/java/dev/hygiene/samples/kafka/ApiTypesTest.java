package dev.hygiene.samples.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.hygiene.samples.kafka.api.Kafka;
import dev.hygiene.test.HygieneRules;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ApiTypesTest {
  @Test
  void theCommittedCrdIsThatOfTheClasses() {
    String file = "crds/kafkas.kafka.hygiene.dev-v1.yml";

    assertThat(Path.of("deploy", file))
        .as("Copy target/crds to deploy/crds")
        .hasSameTextualContentAs(Path.of("target", file));
  }

  @Test
  void theSampleKeepsAllRules() {
    var classes =
        new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackagesOf(KafkaOperator.class);

    HygieneRules.all().check(classes);
  }

  @Test
  void aDocumentOfANewerCrdIsReadAndWrittenAsItIs() {
    var serialization = new KubernetesSerialization();
    String yaml =
        Example.read()
            .with("plain: {}", "plain: {port: 1}")
            .with("id: 0", "id: 0\n          tier: fast")
            .with("  zookeeper:", "  bridge: {}\n  zookeeper:")
            .yaml();

    String written = serialization.asJson(serialization.unmarshal(yaml, Kafka.class));

    assertThat(serialization.unmarshal(written, Object.class))
        .isEqualTo(serialization.unmarshal(yaml, Object.class));
  }
}

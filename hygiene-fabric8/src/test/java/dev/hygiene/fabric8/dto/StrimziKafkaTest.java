package dev.hygiene.fabric8.dto;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.fabric8.RestartHash;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.strimzi.api.kafka.model.kafka.Kafka;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Uses Strimzi's API classes, which were written without this library in mind. */
@Tag("jackson2")
class StrimziKafkaTest {
  private static final String MANIFEST =
      """
      apiVersion: kafka.strimzi.io/v1beta2
      kind: Kafka
      metadata:
        name: events
        labels:
          team: data
      spec:
        kafka:
          replicas: 3
          listeners:
            - {name: plain, port: 9092, type: internal, tls: false}
            - {name: tls, port: 9093, type: internal, tls: true, authentication: {type: tls}}
          config:
            offsets.topic.replication.factor: 1
            log.message.format.version: "2.4"
            auto.create.topics.enable: "true"
          jvmOptions: {-Xmx: 2g, -XX: {UseG1GC: "true"}}
          resources:
            requests: {cpu: 1000m}
          storage:
            type: jbod
            volumes:
              - id: 0
                type: persistent-claim
                size: 10Gi
                deleteClaim: false # keep the data
          fromANewerVersion: {}
        entityOperator:
          topicOperator: {}
          userOperator: {}
      """;

  private final DefaultOmittingSerializer serializer = DefaultOmittingSerializer.create();

  private static Kafka kafka(String manifest) {
    return new KubernetesSerialization().unmarshal(manifest, Kafka.class);
  }

  private static String hash(String manifest) {
    return RestartHash.builder().add("kafka", kafka(manifest)).build().value();
  }

  @Test
  void onlyThePrimitiveAtItsDefaultIsOmitted() {
    Kafka kafka = kafka(MANIFEST);

    assertThat(serializer.toTree(kafka))
        .isEqualTo(serializer.read(MANIFEST.replace("deleteClaim: false", ""), Object.class));
    assertThat(kafka(serializer.toYaml(kafka))).isEqualTo(kafka);
    assertThat(Defaults.fill(kafka)).isEqualTo(kafka).isNotSameAs(kafka);
  }

  @Test
  void writingBackIntoTheManifestChangesOnlyWhatTheCodeChanged() {
    Kafka kafka = kafka(MANIFEST);
    assertThat(serializer.toYaml(kafka, MANIFEST)).isEqualTo(MANIFEST);

    kafka.getSpec().getKafka().setReplicas(5);
    assertThat(serializer.toYaml(kafka, MANIFEST))
        .isEqualTo(MANIFEST.replace("replicas: 3", "replicas: 5"));
  }

  @Test
  void theRestartHashIgnoresToolMetadataAndEquivalentSpellings() {
    String flux =
        MANIFEST.replace(
            "    team: data\n",
            "    team: data\n    fluxcd.io/sync-gc-mark: sha256.abc\n  annotations:\n    fluxcd.io/sync-checksum: def\n");
    String kubectl =
        MANIFEST.replace(
            "  name: events\n",
            "  name: events\n  resourceVersion: '7'\n  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: '{}'\n");
    String respelled = MANIFEST.replace("1000m", "1").replace("deleteClaim: false", "");

    assertThat(Stream.of(flux, kubectl, respelled))
        .doesNotContain(MANIFEST)
        .map(StrimziKafkaTest::hash)
        .containsOnly(hash(MANIFEST));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      value = {
        "topicOperator: {} => ''",
        "deleteClaim: false => deleteClaim: true",
        "factor: 1 => factor: \"1\"",
        "id: 0 => id: null",
        "{type: tls} => {type: scram-sha-512}",
        "fromANewerVersion: {} => ''"
      })
  void theRestartHashChangesWithEachRealEdit(String before, String after) {
    assertThat(hash(MANIFEST.replace(before, after))).isNotEqualTo(hash(MANIFEST));
  }
}

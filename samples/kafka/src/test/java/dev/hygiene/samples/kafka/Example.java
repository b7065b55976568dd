package dev.hygiene.samples.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.samples.kafka.api.Kafka;
import dev.hygiene.samples.kafka.render.Cluster;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The example manifest, and edits to it. */
record Example(String yaml) {
  static Example read() {
    try {
      return new Example(Files.readString(Path.of("deploy/example/kafka.yaml")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Example with(String text, String replacement) {
    assertThat(yaml).contains(text);
    return new Example(yaml.replace(text, replacement));
  }

  Example withSetting(String line) {
    return with("      offsets.topic", "      " + line + "\n      offsets.topic");
  }

  Cluster cluster() {
    return Cluster.of(new KubernetesSerialization().unmarshal(yaml, Kafka.class), Map.of());
  }
}

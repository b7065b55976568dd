package dev.hygiene.samples.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.samples.kafka.render.Cluster;
import dev.hygiene.samples.kafka.render.InvalidSpecException;
import java.io.IOException;
import java.io.StringReader;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  @Test
  void aBrokerReadsBackEveryValueAsTheUserWroteIt() throws IOException {
    Example example =
        Example.read()
            .withSetting("injected: \"a\\nlisteners=b\\r#c\"")
            .withSetting("\"#odd key=:\": ' C:\\dir é 🙂 '")
            .withSetting("empty: ''")
            .withSetting("version: \"2.10\"")
            .withSetting("ratio: 0.0001")
            .withSetting("large: 9223372036854775807");
    var read = new Properties();

    read.load(
        new StringReader(
            example.cluster().brokers().configMap().getData().get("server.properties")));

    assertThat(read)
        .containsEntry("offsets.topic.replication.factor", "1")
        .containsEntry("log.message.format.version", "2.4")
        .containsEntry("auto.create.topics.enable", "true")
        .containsEntry("injected", "a\nlisteners=b\r#c")
        .containsEntry("listeners", "internal://:9091,plain://:9092,tls://:9093")
        .containsEntry("#odd key=:", " C:\\dir é 🙂 ")
        .containsEntry("empty", "")
        .containsEntry("version", "2.10")
        .containsEntry("ratio", "0.0001")
        .containsEntry("large", "9223372036854775807");
  }

  @ParameterizedTest
  @CsvSource({
    "'nested: {a: 1}', nested is not text",
    "'blank:', blank is not text",
    "'log.dirs: /x', the operator sets log.dirs"
  })
  void aSettingThatCannotBeRenderedIsNamed(String line, String message) {
    Cluster cluster = Example.read().withSetting(line).cluster();

    assertThatThrownBy(() -> cluster.brokers().configMap())
        .isInstanceOf(InvalidSpecException.class)
        .hasMessageStartingWith(".spec.kafka.config: " + message);
  }
}

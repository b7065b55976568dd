package dev.hygiene.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.test.internal.Manifests;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RotationTest {
  @ParameterizedTest
  @CsvSource({"8080, 8081", "9, 1", "00ff, 00fa", "hunter2, hunter3", "quiz, quig", "true, false"})
  void aWordOrANumberKeepsItsForm(String value, String next) {
    assertThat(Rotation.next(value)).isEqualTo(next);
  }

  @Test
  void aFileGainsALineBreak() {
    for (String file : List.of("{\"auths\":{}}", "-----END-----\n", "a: b", "")) {
      assertThat(Rotation.next(file)).isEqualTo(file + "\n");
    }
  }

  @Test
  void onlyTheGivenKeysChangeWhereverTheManifestHasThem() {
    Map<String, Object> secret =
        Manifests.parse(
                "{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {b: YQ==}, stringData: {c: a, d: a}}")
            .get(0);

    Rotation.rotate(secret, List.of("b", "c"));

    assertThat(secret)
        .containsEntry("data", Map.of("b", "Yg=="))
        .containsEntry("stringData", Map.of("c", "b", "d", "a"));
    assertThatThrownBy(() -> Rotation.rotate(secret, List.of("e")))
        .hasMessageContaining("Secret/a cannot be rotated")
        .hasMessageContaining("[b, c, d]");
  }
}

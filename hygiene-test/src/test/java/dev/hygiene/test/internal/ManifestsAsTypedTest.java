package dev.hygiene.test.internal;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ManifestsAsTypedTest {
  private static final String HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n";
  private static final String CLEAN = HEAD + "data:\n  name: a\n  text: |\n    café\n    two\n";
  private static final Map<String, Object> EXPECTED =
      Map.of(
          "apiVersion",
          "v1",
          "kind",
          "ConfigMap",
          "metadata",
          Map.of("name", "a"),
          "data",
          Map.of("name", "a", "text", "café\ntwo\n"));

  @TempDir Path folder;

  static Stream<byte[]> spellings() {
    String json = Json.write(EXPECTED);
    return Stream.concat(
        Stream.of(CLEAN.getBytes(UTF_16)),
        Stream.of(
                CLEAN,
                CLEAN.replace("\n", "\r\n"),
                "\ufeff" + CLEAN,
                "---\n# Source: chart\n---\n" + CLEAN + "---\n",
                CLEAN.replace("metadata:\n", "metadata: # who\n  labels:\n"),
                CLEAN
                    .replace("metadata:", "metadata: &m")
                    .replace("\ndata:\n  name: a", "\ndata:\n  <<: *m"),
                CLEAN.replace(
                    "metadata:\n", "status: {}\nmetadata:\n  uid: x\n  resourceVersion: '7'\n"),
                json,
                "{apiVersion: v1, kind: List, items: [" + json + "]}")
            .map(text -> text.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void everyEncodingAndYamlStyleGivesTheSameObject(byte[] bytes) throws IOException {
    Path file = Files.write(folder.resolve("a.yaml"), bytes);

    assertThat(Manifests.read(file)).containsExactly(EXPECTED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          yes        | true
          Off        | false
          0644       | 420
          0x10       | 16
          1_000      | 1000
          1.0        | 1
          2.5        | 2.5
          1e3        | 1000
          12:30      | "12:30"
          2024-01-02 | "2024-01-02"
          "true"     | "true"
          {9000: a}  | {"9000":"a"}
          """)
  void scalarsAreParsedAsKubectlParsesThem(String yaml, String json) {
    assertThat(Json.write(Manifests.parse(HEAD + "value: " + yaml).get(0).get("value")))
        .isEqualTo(json);
  }

  @Test
  void aFolderIsReadRecursivelyInPathOrder() throws IOException {
    Files.writeString(folder.resolve("2.YML"), HEAD.replace(": a", ": second"));
    Files.writeString(Files.createDirectory(folder.resolve("1")).resolve("x.yaml"), HEAD);
    Files.writeString(folder.resolve("README.md"), "Not a manifest");

    assertThat(Manifests.read(folder))
        .extracting(object -> Trees.get(object, "metadata", "name"))
        .containsExactly("a", "second");
  }

  @Test
  void anErrorGivesThePositionButDoesNotQuoteTheLine() {
    assertThatThrownBy(() -> Manifests.parse(HEAD + "data:\n  password: hunter2: x\n"))
        .hasMessageContaining("line 6")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
    assertThatThrownBy(() -> Manifests.parse(HEAD + "kind: Pod"))
        .hasMessageContaining("duplicate key kind");
    assertThatThrownBy(() -> Manifests.parse(HEAD + "---\nkind: Pod"))
        .hasMessageContaining("document 2: .apiVersion is missing");
    assertThatThrownBy(() -> Manifests.parse(HEAD + "  labels: {version: 1.10}"))
        .hasMessageContaining(".metadata.labels.version must be text");
    assertThatThrownBy(
            () ->
                Manifests.parse(
                    "{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}"))
        .hasMessageContaining("kustomize build");
    assertThatThrownBy(() -> Manifests.read(folder.resolve("absent.yaml")))
        .hasMessageContaining("absent.yaml");
  }

  @Test
  void exponentialOrRecursiveAliasesAreRefused() {
    StringBuilder bomb = new StringBuilder(HEAD + "a0: &a0 [x]\n");
    for (int i = 1; i < 40; i++) {
      bomb.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
    }

    assertThatThrownBy(() -> Manifests.parse(bomb.toString())).hasMessageContaining("aliases");
    assertThatThrownBy(() -> Manifests.parse(HEAD + "a: &a [*a]")).hasMessageContaining("aliases");
  }
}

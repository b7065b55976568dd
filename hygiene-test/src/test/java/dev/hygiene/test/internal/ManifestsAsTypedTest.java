package dev.hygiene.test.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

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
        Stream.of(CLEAN.getBytes(UTF_16), ("\ufeff" + json).getBytes(UTF_16LE)),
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
                CLEAN.replace("\n", "\r"),
                CLEAN.stripTrailing(),
                CLEAN.replace(": ", ":\t").replace("|\n", "|\t# why\n"),
                "%YAML 1.1\n---\n" + CLEAN + "...\n",
                json,
                json.replace(",", ",\n\t").replace("é", "\\u00e9"),
                "# saved by hand\n" + json.replace(",", ",\n\t"),
                "{apiVersion: v1, kind: ConfigMapList, items: ["
                    + json.replace("\"kind\":\"ConfigMap\"", "kind: ")
                    + "]}",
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
          y          | true
          n          | false
          0o644      | 420
          08         | 8
          7e12345    | "7e12345"
          12e0004    | 120000
          ._5        | "._5"
          0x1FFFFFFFFFFFFFFFF | "0x1FFFFFFFFFFFFFFFF"
          &a !!str 1 | "1"
          !!int "3"  | 3
          !!binary aGk= | "hi"
          !Ref 12    | "12"
          {on: a, 0x10: b, 1.5: c} | {"true":"a","16":"b","1.5":"c"}
          {a: 1, <<: {a: 2, b: 2}, b: 1} | {"a":2,"b":1}
          {<<: [{a: 1}, {a: 2}]} | {"a":1}
          {a: null}  | {"a":null}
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
  void aTabInAValueStays() {
    var object =
        Manifests.parse(HEAD + "data:\n  a:\t'b\tc'\n  d:\t|\n    e:\tf\n    \tg\n").get(0);

    assertThat(object).containsEntry("data", Map.of("a", "b\tc", "d", "e:\tf\n\tg\n"));
  }

  @Test
  void anEntryWithoutAValueIsEmptyTextAsOnTheServer() {
    assertThat(Manifests.parse(HEAD + "data:\n  a:\n").get(0))
        .containsEntry("data", Map.of("a", ""));
  }

  @Test
  void filesThatWereJoinedKeepAllTheirObjects() {
    String json =
        "{\"apiVersion\": \"a.test\\/v1\", \"kind\": \"A\", \"metadata\": {\"name\": \"}\"}}";

    assertThat(
            Manifests.parse(
                json + json + "\n\ufeff" + json + "\n---\n\ufeff" + HEAD + "\ufeff---\n" + json))
        .extracting(object -> object.get("apiVersion"))
        .containsExactly("a.test/v1", "a.test/v1", "a.test/v1", "v1", "a.test/v1");
  }

  @Test
  void onlyAListWithoutANameIsReplacedByItsItems() {
    assertThat(Manifests.parse("{apiVersion: v1, kind: List, items: }")).isEmpty();
    assertThat(
            Manifests.parse(
                "{apiVersion: a.test/v1, kind: AllowList, metadata: {name: a}, items: []}"))
        .hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          stringData: {tls.key: 123456}           => tls.key"] must be text, so quote it
          data: {a: hunter2!}                     => .data.a is not Base64
          stringData: {a: .inf}                   => quote it. The field is .stringData.a
          stringData: {1.10: hunter2}             => would change or refuse this key
          stringData: {yes: hunter2, on: b}       => this key is repeated
          stringData: {a: *hunter2}               => not valid YAML
          stringData: {a: !!int hunter2}          => does not fit its tag
          stringData: {a: {{ hunter2 }}}          => render it first
          stringData: {<<: hunter2}               => merges only maps
          stringData:\\n\\ta: hunter2           => line 5, column 1: YAML cannot be indented with tabs
          stringData:\\n\u00a0\u00a0a: hunter2  => no-break space
          stringData: {a: hunter2\u0085b}        => control character
          stringData:\\r\\r\\n  a: hunter2    => converted twice
          ---\\n{"a": "hunter2", "a": 1}        => the key "a" is repeated
          ---\\n{"a": 1 // hunter2\\n}         => JSON has no comments
          ---\\n{"a": 1e999}                    => too large
          ---\\n[{"kind": "hunter2"}]           => document 2 is not an object
          """)
  void whatCannotBeReadAsItWasMeantIsRefusedWithTheFileAndTheCure(String rest, String message)
      throws IOException {
    String secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n";
    Path file = Files.writeString(folder.resolve("a.yaml"), secret + rest.translateEscapes());

    assertThatThrownBy(() -> Manifests.read(file))
        .hasMessageContainingAll(file.toString(), message)
        .hasMessageNotContainingAny("hunter2", "123456")
        .hasNoCause();
  }

  @Test
  void aNumberIsRefusedWhereverABuiltInKindHasText() {
    assertThatThrownBy(
            () ->
                Manifests.parse(
                    """
                    apiVersion: v1
                    kind: Pod
                    metadata: {name: web}
                    spec: {containers: [{resources: {limits: {cpu: 1}}, env: [{value: 80}]}]}
                    """))
        .hasMessageContaining("(Pod/web): .spec.containers[0].env[0].value must be text");
  }

  @Test
  void anEncodingThatHasNoByteOrderMarkIsNotGuessed() throws IOException {
    for (byte[] bytes : List.of(CLEAN.getBytes(ISO_8859_1), HEAD.getBytes(UTF_16LE))) {
      Path file = Files.write(folder.resolve("a.yaml"), bytes);

      assertThatThrownBy(() -> Manifests.read(file))
          .hasMessageContainingAll("a.yaml", "Save it as UTF-8");
    }
  }

  @Test
  void otherToolsFilesInAFolderAreSkippedAndNamed() throws IOException {
    write("a.yaml", HEAD);
    write("kustomization.yaml", "resources: [a.yaml]");
    write("Chart.yaml", "{apiVersion: v2, name: web}");
    write("values.yaml", "replicas: 1");
    write(".github/workflows/ci.yml", "on: {{");
    List<String> notices = new ArrayList<>();

    assertThat(Manifests.read(folder, object -> true, notices::add)).hasSize(1);
    assertThat(notices).hasSize(3);
    assertThat(notices.toString()).contains("Chart.yaml", "kustomization.yaml", "values.yaml");
  }

  @ParameterizedTest
  @ValueSource(strings = {"namespace: prod", "resources: [../base]", "resources: [gone.yaml]"})
  void aKustomizationThatChangesTheObjectsIsNotSkipped(String kustomization) throws IOException {
    write("kustomization.yaml", kustomization);

    assertThatThrownBy(() -> Manifests.read(folder))
        .hasMessageContainingAll("kustomization.yaml", "kustomize build");
  }

  @Test
  void aMisspeltManifestAndAChartsTemplatesAreNotSkipped() throws IOException {
    write("templates/a.yaml", HEAD.replace("kind", "Kind"));
    assertThatThrownBy(() -> Manifests.read(folder)).hasMessageContaining(".kind is missing");

    write("Chart.yaml", "name: web");
    assertThatThrownBy(() -> Manifests.read(folder)).hasMessageContaining("helm template");
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  @Test
  void anErrorGivesThePositionButDoesNotQuoteTheLine() {
    assertThatThrownBy(() -> Manifests.parse(HEAD + "data:\n  password: hunter2: x\n"))
        .hasMessageContaining("line 6")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
    assertThatThrownBy(() -> Manifests.parse(HEAD + "kind: Pod"))
        .hasMessageContaining("line 5, column 1: this key is repeated");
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

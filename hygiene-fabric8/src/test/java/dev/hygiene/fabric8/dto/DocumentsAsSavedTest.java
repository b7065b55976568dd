package dev.hygiene.fabric8.dto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonRawValue;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.time.DayOfWeek;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** However an editor has saved a document, it is read as kubectl reads it, or refused. */
class DocumentsAsSavedTest {
  private final DefaultOmittingSerializer serializer = DefaultOmittingSerializer.create();

  record Spec(
      @JsonAlias("tag") String version,
      Long size,
      Boolean tls,
      DayOfWeek day,
      Integer y,
      Quantity cpu,
      Set<String> zones,
      Map<String, List<Spec>> parts) {}

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"a\": 3, \"b\": \"/\\n\"}",
        "\ufeff{\r\n\t\"a\": 3.0,\r\n\t\"b\": \"\\/\\n\"\r\n}\r\n",
        "a:\t3.0\t# three\nb: |\n  /\n",
        "---\n\ufeffa: 0o3\nb: !!binary Lwo=\n",
        "a: 1\n<<: {a: 3}\nb: \"/\\n\"\n"
      })
  void everySpellingGivesTheSameValuesAndComesBackUnchanged(String text) {
    Object read = serializer.read(text, Object.class);

    assertThat(read).isEqualTo(Map.of("a", 3, "b", "/\n"));
    assertThat(serializer.toYaml(read, text)).isEqualTo(text);
  }

  @Test
  void unchangedJsonKeepsItsByteOrderMark() {
    String text = "\ufeff{ \"size\": 1 }\n";

    assertThat(serializer.toJson(serializer.read(text, Spec.class), text)).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"spec: {replicas: 3.0}", "{\"spec\": {\"replicas\": 3.0}}"})
  void aWholeNumberWithAFractionFitsAnInteger(String text) {
    assertThat(serializer.read(text, Deployment.class).getSpec().getReplicas()).isEqualTo(3);
  }

  @Test
  void aNumberThatKeepsItsSpellingFitsAnAuthorsStringButNotABuiltInOne() {
    Spec spec = serializer.read("{version: 1.5, cpu: 0.50, zones: [2, a]}", Spec.class);

    assertThat(spec.version()).isEqualTo("1.5");
    assertThat(spec.zones()).containsOnly("2", "a");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> serializer.read("stringData: {tls.key: 123456}", Secret.class))
        .withMessageContainingAll("tls.key", "quote it")
        .withMessageNotContaining("123456");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          {"size": 1}{"size": 2}          => column 12: a second one starts here
          {"size": 1} size: 2             => a second one starts here
          {"size": 1, "size": 2}          => the key "size" is repeated
          version: 1.10                   => .version: it must be text, so quote it
          {"version": 1.10}               => .version: it must be text
          tag: 0644                       => .tag: it must be text
          zones: [se, no]                 => .zones[1]: it must be text
          parts: {a: [{size: 2.5}]}       => .parts.a[0].size: it must be a whole number
          tls: 2                          => .tls: it must be true or false
          day: 1                          => .day: it must be the name
          y: 1                            => .y: YAML reads this key as true
          {kind: List, items: [{size: 1}]} => Pass one of its items
          """)
  void aDocumentThatWouldLoseOrChangeAValueIsRefused(String text, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> serializer.read(text, Spec.class))
        .withMessageContaining(message);
  }

  @Test
  void aUnicodeLineSeparatorIsWrittenAsAnEscape() {
    assertThat(serializer.toYaml(Map.of("a", "b \u2028 c"))).doesNotContain("\u2028");
  }

  record Raw(@JsonRawValue String json) {}

  @Test
  void aRawValueIsWrittenAsTheJsonThatItHolds() {
    assertThat(serializer.toJson(new Raw("{\"a\": [1]}"))).isEqualTo("{\"json\":{\"a\":[1]}}");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> serializer.toJson(new Raw("hunter2")))
        .withMessageContaining("is not JSON")
        .withMessageNotContaining("hunter2");
  }

  record Declared(@CodeDefault("{on: 12e0004, a: !!int 1, <<: {a: 2}}") Map<String, Object> map) {}

  @Test
  void aDeclaredDefaultDoesNotFollowKubectlBecauseStoredHashesDependOnIt() {
    assertThat(Defaults.fill(new Declared(null)).map()).isEqualTo(Map.of("on", "12e0004", "a", 1));
  }
}

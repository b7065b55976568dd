package dev.hygiene.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.field.Ownership;
import dev.hygiene.core.internal.fields.FieldSet;
import dev.hygiene.core.internal.schema.Quantities;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The parsers of paths, field sets and quantities read back what the library writes. For any other
 * text they return a value or throw a clear error.
 */
class ParsersTest {
  @Property(seed = "1")
  void everyPrintedPathParsesToTheSamePath(@ForAll("paths") Path path) {
    assertThat(Path.parse(path.toString())).isEqualTo(path);
    assertThat(path.toString()).hasLineCount(1);
  }

  @Property(seed = "2", tries = 3000)
  void anyTextParsesAsAPathOrIsRejectedWithAnExampleOfTheSyntax(@ForAll("noise") String text) {
    try {
      FieldPath path = FieldPath.parse(text);
      assertThat(FieldPath.parse(path.toString())).isEqualTo(path);
    } catch (IllegalArgumentException refused) {
      assertThat(refused).hasMessageContaining("Write it like");
    }
  }

  @Property(seed = "3")
  void aFieldSetReturnsThePathsThatItWasBuiltFrom(@ForAll("pathLists") List<Path> paths) {
    assertThat(FieldSet.of(paths).paths()).containsExactlyInAnyOrderElementsOf(Set.copyOf(paths));
  }

  @Property(seed = "4", tries = 3000)
  void anyKeyInManagedFieldsIsParsedOrRejectedWithAClearError(
      @ForAll("prefixes") String prefix, @ForAll("noise") String text) {
    Map<String, Object> entry =
        Map.of(
            "manager", "a", "fieldsType", "FieldsV1", "fieldsV1", Map.of(prefix + text, Map.of()));
    try {
      List<FieldPath> paths =
          Ownership.of(Map.of("metadata", Map.of("managedFields", List.of(entry)))).pathsOf("a");
      assertThat(paths)
          .hasSizeLessThan(2)
          .allMatch(path -> FieldPath.parse(path.toString()).equals(path));
    } catch (IllegalArgumentException refused) {
      assertThat(refused).hasMessageContaining(".metadata.managedFields cannot be read");
    }
  }

  @Property(seed = "5", tries = 3000)
  void onlyValidQuantitiesParseAndTheirPrecisionIsBounded(@ForAll("quantityNoise") String text) {
    BigDecimal value = Quantities.parse(text, 9);

    assertThat(value == null || value.scale() <= 9).isTrue();
    assertThat(value != null)
        .isEqualTo(text.matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)(Ki|Ei|m|k|E|[eE][-+]?\\d{1,3})?"));
  }

  @Property(seed = "6")
  void aQuantityEqualsItsNumberTimesItsSuffix(@ForAll int number) {
    assertThat(Quantities.parse(number + "Ki", 9))
        .isEqualByComparingTo(BigDecimal.valueOf(number * 1024L));
    assertThat(Quantities.parse(number + "000m", 9))
        .isEqualByComparingTo(BigDecimal.valueOf(number));
    assertThat(Quantities.parse(number + "e3", 9))
        .isEqualByComparingTo(Quantities.parse(number + "k", 9));
  }

  @ParameterizedTest
  @CsvSource({
    "0.1m,3,0.001",
    "-0.1m,3,-0.001",
    "1100u,3,0.002",
    "0.1n,9,1e-9",
    "0.1Gi,3,107374182.4",
    "1E,9,1e18",
    "1E3,9,1000",
    "+.5,9,0.5",
    "1.,9,1",
    "9Ei,9,9223372036854775807"
  })
  void quantitiesRoundAndCapAsTheServerDoes(String text, int decimals, BigDecimal value) {
    assertThat(Quantities.parse(text, decimals)).isEqualByComparingTo(value);
  }

  @Test
  void listItemKeysInAFieldSetAreComparedByValueNotByTheirJsonText() {
    FieldSet set =
        new FieldSet(
            Map.of("k:{\"b\":1.0, \"a\":\"\\u003c\"}", Map.of(), "x:later prefix", Map.of()));

    assertThat(set.paths())
        .containsExactly(Path.ROOT.child(new Step.Key(Map.of("a", "<", "b", 1L))));
  }

  @Test
  void hugeInputIsRefusedWithoutOverflowingTheStack() {
    Map<String, Object> deep = Map.of();
    for (int i = 0; i < 100_000; i++) {
      deep = Map.of("f:a", deep);
    }

    assertThatThrownBy(new FieldSet(deep)::paths).hasMessageContaining("deeper than 1000");
    assertThatThrownBy(() -> Json.read("[".repeat(100_000)))
        .hasMessageContaining("at most 32 levels");
    assertThatThrownBy(() -> FieldPath.parse(".a".repeat(100_000)))
        .hasMessageContaining("at most 1000 steps");
    assertThat(Quantities.parse("1".repeat(1_000_000), 9)).isNull();
  }

  @Provide
  Arbitrary<String> noise() {
    Arbitrary<String> piece =
        Arbitraries.of(
            ".",
            "[",
            "]",
            "=",
            ",",
            "*",
            "\"",
            "\\",
            "\\u00",
            "{",
            "}",
            ":",
            "a",
            "1",
            "e9",
            "null",
            " ",
            "\n",
            ".a",
            "[a=1]",
            "{\"a\":1}");
    return Arbitraries.oneOf(
        piece.list().ofMaxSize(8).map(pieces -> String.join("", pieces)),
        Arbitraries.strings().all().ofMaxLength(8));
  }

  @Provide
  Arbitrary<String> quantityNoise() {
    return Arbitraries.strings().withChars("019.+-eEKikm ").ofMaxLength(6);
  }

  @Provide
  Arbitrary<String> prefixes() {
    return Arbitraries.of("f:", "k:", "v:", "i:", "x:", "");
  }

  @Provide
  Arbitrary<Path> paths() {
    Arbitrary<Object> value =
        Arbitraries.oneOf(
            noise(),
            Arbitraries.longs(),
            Arbitraries.of(true, false, "true", "12", new BigDecimal("1.5")));
    Arbitrary<Step> step =
        Arbitraries.oneOf(
            noise().map(Step.Field::new),
            Arbitraries.maps(noise(), value).ofMinSize(1).ofMaxSize(2).map(Step.Key::new),
            value.map(Step.Member::new),
            Arbitraries.integers().between(0, 99).map(Step.Index::new));
    return step.list()
        .ofMinSize(1)
        .ofMaxSize(4)
        .map(
            steps -> {
              Path path = Path.ROOT;
              for (Step next : steps) {
                path = path.child(next);
              }
              return path;
            });
  }

  @Provide
  Arbitrary<List<Path>> pathLists() {
    return paths()
        .list()
        .ofMaxSize(4)
        .map(paths -> paths.stream().flatMap(path -> Stream.of(path, path.prefix(1))).toList());
  }
}

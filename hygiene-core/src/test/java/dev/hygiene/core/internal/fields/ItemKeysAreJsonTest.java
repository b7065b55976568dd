package dev.hygiene.core.internal.fields;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ItemKeysAreJsonTest {
  @Property(seed = "1", tries = 5000)
  void anItemKeyIsParsedOrRejectedExactlyAsByTheJsonParser(
      @ForAll("validAndBrokenKeys") String text) {
    FieldSet set = new FieldSet(Map.of("k:" + text, Map.of()));

    assertThat(orRefused(() -> set.paths().get(0).steps().get(0)))
        .isEqualTo(orRefused(() -> new Step.Key(Trees.map(Json.read(text)))));
  }

  @Provide
  Arbitrary<String> validAndBrokenKeys() {
    Arbitrary<String> noise =
        Arbitraries.of("", "", "a", "\"", "\\", "\\\"", "\\u003c", ":", "}", " ", "\",\"b\":\"")
            .list()
            .ofMaxSize(2)
            .map(parts -> String.join("", parts));
    return Combinators.combine(
            noise, noise, Arbitraries.of(List.of("\"}", "}", "\"", "\"} ", "\"]")))
        .as((name, value, end) -> "{\"" + name + "\":\"" + value + end);
  }

  private static Object orRefused(Supplier<Object> parse) {
    try {
      return parse.get();
    } catch (IllegalArgumentException e) {
      return "refused";
    }
  }
}

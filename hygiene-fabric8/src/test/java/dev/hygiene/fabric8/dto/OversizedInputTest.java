package dev.hygiene.fabric8.dto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.hygiene.fabric8.internal.hash.RestartTrees;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class OversizedInputTest {
  private static final DefaultOmittingSerializer SERIALIZER = DefaultOmittingSerializer.create();

  static Stream<Named<Consumer<Object>>> entryPoints() {
    return Stream.of(
        Named.of("serializer", SERIALIZER::toJson),
        Named.of("document", value -> SERIALIZER.read(Map.of("a", value), Object.class)),
        Named.of("defaults", Defaults::fill),
        Named.of("hash", value -> RestartTrees.of(value, (model, tree) -> tree)));
  }

  static class Fork {
    private final AtomicInteger reads;
    private final Fork next;

    Fork(AtomicInteger reads, Fork next) {
      this.reads = reads;
      this.next = next;
    }

    public List<Fork> getBoth() {
      reads.incrementAndGet();
      return Collections.nCopies(2, next);
    }
  }

  @ParameterizedTest
  @MethodSource("entryPoints")
  void objectsThatShareEachOtherAreRefusedWithoutExpandingThem(Consumer<Object> entryPoint) {
    AtomicInteger reads = new AtomicInteger();
    Fork root =
        Stream.iterate(new Fork(reads, null), next -> new Fork(reads, next))
            .skip(59)
            .findFirst()
            .orElseThrow();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> entryPoint.accept(root))
        .withMessageContainingAll("Fork.both", "5 million values");
    assertThat(reads).hasValue(60);
  }

  @ParameterizedTest
  @MethodSource("entryPoints")
  void aValueTooLargeToCopyIsRefused(Consumer<Object> entryPoint) {
    String text = "x".repeat(1 << 20);
    for (Object value :
        List.of(
            Collections.nCopies(Integer.MAX_VALUE, 1),
            Collections.nCopies(100_000, text),
            Collections.nCopies(100_000, Map.of(text, 1)),
            Collections.nCopies(100_000, new byte[1 << 20]))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> entryPoint.accept(value))
          .withMessageContaining("5 million values");
    }
  }

  @Test
  void theDepthOfASharedObjectCountsFromItsDeepestReference() {
    Object shared = nested(300, "a");

    assertThat(Defaults.fill(List.of(shared, nested(199, shared)))).hasSize(2);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Defaults.fill(List.of(shared, nested(200, shared))))
        .withMessageContaining("more than 500 deep");
  }

  private static Object nested(int depth, Object content) {
    return depth == 0 ? content : List.of(nested(depth - 1, content));
  }

  @Test
  void yamlAliasesThatExpandTooFarAreRefused() {
    StringBuilder lists = new StringBuilder("a0: &a0 [x, x]\n");
    for (int i = 1; i < 25; i++) {
      lists.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
    }
    String text = "a: &a " + "x".repeat(1 << 20) + "\nb: [" + "*a, ".repeat(1000) + "]";

    for (String document : List.of(lists.toString(), text)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> SERIALIZER.read(document, Object.class))
          .withMessageContaining("aliases expand too far");
    }
  }

  @Test
  void yamlIsLimitedTo3MiB() {
    String value = "x".repeat(3 * 1024 * 1024 - "a: ".length());

    assertThat(SERIALIZER.read("a: " + value, Object.class)).isEqualTo(Map.of("a", value));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SERIALIZER.read("a: x" + value, Object.class))
        .withMessageContaining("over 3 MiB");
  }

  @Test
  void aHugeExponentIsNotSpelledOut() {
    assertThat(SERIALIZER.toYaml(Map.of("a", new BigDecimal("1.5E+999999999"))))
        .isEqualTo("a: 1.5E+999999999\n");
  }
}

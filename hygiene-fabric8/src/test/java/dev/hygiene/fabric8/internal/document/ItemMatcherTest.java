package dev.hygiene.fabric8.internal.document;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The long lists also check speed: comparing every pair of items would take a billion steps. */
class ItemMatcherTest {
  private static final int SIZE = 40_000;

  private static List<Object> items(int size, IntFunction<Object> item) {
    return IntStream.range(0, size).mapToObj(item).toList();
  }

  private static void assertFoundAfterShuffling(
      IntFunction<Object> before, IntFunction<Object> after) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, SIZE).boxed().toList());
    Collections.shuffle(order, new Random(1));
    List<Integer> kept = order.subList(0, SIZE - 1000);

    assertThat(
            ItemMatcher.origins(
                items(SIZE, before), kept.stream().map(after::apply).toList(), true))
        .isEqualTo(kept.stream().mapToInt(i -> i).toArray());
  }

  @Test
  void anEditedItemIsMatchedByItsRareField() {
    assertFoundAfterShuffling(
        i -> Map.of("tls", true, "host", i, "port", i % 2, "weight", i % 3),
        i -> Map.of("tls", true, "host", i, "port", i % 2, "weight", "new"));
  }

  @Test
  void anEditedItemIsMatchedByACombinationOfCommonFields() {
    assertFoundAfterShuffling(
        i -> Map.of("host", i / 200, "path", i % 200, "port", 80, "id", i),
        i -> Map.of("host", i / 200, "path", i % 200, "port", 81, "id", "new"));
  }

  @Test
  void identicalItemsKeepTheirPositions() {
    List<Object> before = items(SIZE, i -> Map.of("host", "a", "port", 80));
    List<Object> after = items(SIZE, i -> Map.of("host", "a", "port", 81));

    assertThat(ItemMatcher.origins(before, after, false))
        .isEqualTo(IntStream.range(0, SIZE).toArray());
  }

  @ParameterizedTest
  @CsvSource({
    "abc, cbc, 012",
    "abab, cbab, 0123",
    "abcd, cbcx, 0123",
    "aba, ba, 12",
    "abab, abb, 013",
    "ab, bab, -01",
    "a, aa, 0-",
    "abc, cab, 201"
  })
  void amongEqualItemsTheOneThatHasNotMovedIsMatchedFirst(
      String before, String after, String origins) {
    int[] expected = origins.chars().map(c -> Character.digit(c, 10)).toArray();

    assertThat(
            ItemMatcher.origins(
                items(before.length(), i -> before.substring(i, i + 1)),
                items(after.length(), i -> after.substring(i, i + 1)),
                true))
        .isEqualTo(expected);
  }

  @Test
  void editedItemsWithTheSameNameKeepTheirPositions() {
    List<Object> before = items(2, i -> Map.of("name", "n" + i, "port", i));
    List<Object> after = items(2, i -> Map.of("name", "n1", "port", 80 + i));

    assertThat(ItemMatcher.origins(before, after, true)).containsExactly(0, 1);
  }

  @Test
  void inAShortListTheIndexFindsWhatComparingEveryPairFinds() {
    Random random = new Random(1);
    IntFunction<Map<String, Object>> item =
        i -> Map.of("a", random.nextInt(9), "b", random.nextInt(9), "c" + random.nextInt(3), 0);
    for (int round = 0; round < 500; round++) {
      List<Map<String, Object>> before =
          IntStream.range(0, 1 + random.nextInt(SimilarityIndex.MAX_CANDIDATES))
              .mapToObj(item)
              .toList();
      Map<String, Object> edited = item.apply(0);
      int position = random.nextInt(before.size());
      Map<Integer, Map<String, Object>> byPosition = new HashMap<>();
      SimilarityIndex.Match expected = null;
      for (int old = 0; old < before.size(); old++) {
        byPosition.put(old, before.get(old));
        int common =
            (int) before.get(old).entrySet().stream().filter(edited.entrySet()::contains).count();
        int most = expected == null ? 0 : expected.common();
        if (common > most || (common == most && common > 0 && old == position)) {
          expected = new SimilarityIndex.Match(old, common);
        }
      }

      assertThat(SimilarityIndex.of(byPosition, Map.of(position, edited)).closest(position))
          .isEqualTo(expected);
    }
  }
}

package dev.hygiene.core.internal.tree;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.internal.stored.Encoding;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class FingerprintsTellTreesApartTest {
  @Test
  void twoTreesShareAFingerprintExactlyWhenTheyShareAStoredDigest() {
    List<Object> leaves =
        Arrays.asList(
            null,
            "null",
            true,
            "true",
            1,
            1L,
            1.0,
            "1",
            10,
            new BigDecimal("1.50"),
            1.5,
            "",
            "a",
            "aa",
            "1\"a",
            "1=1",
            "[]",
            "]",
            "{}",
            new byte[] {1},
            "AQ==",
            List.of(),
            Map.of());
    List<Object> trees = new ArrayList<>(leaves);
    for (Object first : leaves) {
      for (Object second : leaves) {
        trees.add(Arrays.asList(first, second));
        trees.add(Arrays.asList(Arrays.asList(first), second));
        trees.add(List.of(Arrays.asList(first, second)));
        trees.add(map("a", first, "b", second));
        trees.add(map("b", second, "a", first));
        trees.add(map(String.valueOf(first), second, "b", "a"));
      }
    }

    var byFingerprint = trees.stream().collect(Collectors.groupingBy(Fingerprint::ofTree));
    var byEncoding =
        trees.stream()
            .collect(Collectors.groupingBy(tree -> Arrays.toString(Encoding.digest(tree))));

    assertThat(byFingerprint).hasSameSizeAs(byEncoding);
    byEncoding
        .values()
        .forEach(
            same -> assertThat(byFingerprint.get(Fingerprint.ofTree(same.get(0)))).isEqualTo(same));
  }

  private static Map<String, Object> map(String key, Object value, String next, Object nextValue) {
    Map<String, Object> map = new LinkedHashMap<>();
    map.put(key, value);
    map.put(next, nextValue);
    return map;
  }
}

package dev.hygiene.fabric8.dto;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LargeDocumentsTest {
  private static final int SIZE = 5000;

  private final DefaultOmittingSerializer serializer = DefaultOmittingSerializer.create();

  static class Rule {
    public String host;
    public Integer port;
  }

  static class Rules {
    public List<Rule> list;
    public Map<String, Rule> map;
  }

  private static String repeat(String line) {
    return IntStream.range(0, SIZE).mapToObj(i -> line.replace("@", "" + i)).collect(joining());
  }

  @Test
  void editingEveryItemKeepsEveryComment() {
    String document =
        "list:\n"
            + repeat("- host: h@ # @\n  port: eighty\n")
            + "map:\n"
            + repeat("  k@: {port: eighty} # @\n");
    Rules rules = serializer.read(document.replace("eighty", "80"), Rules.class);
    rules.list.forEach(rule -> rule.port = 81);
    rules.map.values().forEach(rule -> rule.port = 81);

    assertThat(serializer.toYaml(rules, document.replace("eighty", "80")))
        .isEqualTo(document.replace("eighty", "81"));
  }

  @Test
  void unknownFieldsFollowItemsThatAreEditedAndMoved() {
    String document = "{\"list\":[" + repeat("{\"host\":\"h@\",\"port\":80,\"id\":@},") + "{}]}";
    Rules rules = serializer.read(document, Rules.class);
    rules.list.remove(SIZE);
    rules.list.forEach(rule -> rule.port = 81);
    Collections.reverse(rules.list);

    assertThat(serializer.toTree(rules, document).get("list"))
        .isEqualTo(
            IntStream.iterate(SIZE - 1, i -> i >= 0, i -> i - 1)
                .mapToObj(i -> Map.of("host", "h" + i, "port", 81, "id", i))
                .toList());
  }
}

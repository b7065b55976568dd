package dev.hygiene.core.internal.tree;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.internal.tree.TreeSink.Mark;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A receipt knows desired by its spelling, so two trees with one spelling would hide a change. */
class SpellingsDifferTest {
  /**
   * Look-alikes of each other, of marks and of lengths, around the length that is written longer.
   */
  private static final List<Object> ITEMS =
      List.of(
          "",
          "1",
          1,
          11,
          "true",
          true,
          -Double.MIN_NORMAL,
          "[",
          "]",
          "=",
          "<",
          "\1",
          "\0",
          "ā",
          "a".repeat(59),
          "a".repeat(60),
          "a".repeat(61),
          "a".repeat(188),
          List.of(),
          List.of(""),
          Map.of());

  @Test
  void everyListOfUpToThreeItemsHasItsOwn() {
    List<List<Object>> lists = new ArrayList<>(List.of(List.of()));
    for (int i = 0; lists.get(i).size() < 3; i++) {
      for (Object item : ITEMS) {
        lists.add(Stream.concat(lists.get(i).stream(), Stream.of(item)).toList());
      }
    }

    assertThat(lists.stream().map(SpellingsDifferTest::fingerprint).distinct().count())
        .isEqualTo(lists.size())
        .isGreaterThan(9_000);
  }

  private static Fingerprint fingerprint(List<Object> list) {
    FlatTree tree = new FlatTree();
    add(list, tree);
    assertThat(tree.build()).isEqualTo(list);
    return Fingerprint.ofText(tree.spelling());
  }

  private static void add(Object value, FlatTree tree) {
    if (value instanceof String text) {
      tree.add(text);
    } else if (Trees.isList(value) || Trees.isMap(value)) {
      tree.add(Trees.isList(value) ? Mark.LIST : Mark.MAP);
      Trees.list(value).forEach(item -> add(item, tree));
      tree.add(Mark.END);
    } else {
      tree.addScalar(value);
    }
  }
}

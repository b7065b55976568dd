package dev.hygiene.core.internal.tree;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.internal.tree.TreeSink.Mark;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A receipt knows desired by its spelling, so two trees with one spelling would hide a change. */
class SpellingsDifferTest {
  /**
   * Look-alikes of each other, of marks and of lengths, around the length that is written longer
   * and the one that fills the buffer.
   */
  private static final List<Object> ITEMS =
      List.of(
          "",
          "1",
          1,
          129,
          (1 << 21) + 1,
          (1 << 28) + 1,
          (1L << 32) + 1,
          -1,
          "true",
          true,
          -Double.MIN_NORMAL,
          "[",
          "]",
          "=",
          "<",
          ">",
          "\1",
          "\0",
          "ā",
          "a".repeat(59),
          "a".repeat(60),
          "a".repeat(61),
          "a".repeat(188),
          "a".repeat(1018),
          "a".repeat(1019),
          "a".repeat(1100),
          "a".repeat(1099) + "b",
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

  @Test
  void oneThatIsBegunWithinAnotherOrNeverEndedDisturbsNoOther() {
    Fingerprint ofA = fingerprint(List.of("a"));
    Fingerprint ofB = fingerprint(List.of("b"));

    Spelling.begin().add("x".repeat(2_000));
    Spelling outer = Spelling.begin();
    outer.add(Mark.LIST);
    outer.add("a");
    assertThat(fingerprint(List.of("b"))).isEqualTo(ofB);
    outer.add(Mark.END);

    assertThat(outer.fingerprint()).isEqualTo(ofA);
  }

  @Test
  void partsAreOfTheirOwnTreeOnly() {
    List<Object> trees = new ArrayList<>(ITEMS);
    for (Object item : ITEMS) {
      trees.addAll(
          List.of(
              List.of(item),
              List.of(item, 1),
              List.of(List.of(item), 1),
              List.of(List.of(item, 1)),
              Map.of("a", item),
              Map.of("b", item),
              new TreeMap<>(Map.of("a", item, "b", 1))));
    }

    for (Object tree : trees) {
      FlatTree parts = parts(tree);
      assertThat(trees.stream().filter(parts::isOf).distinct()).containsExactly(tree);
    }
    assertThat(parts(List.of(1)).isOf(Collections.singletonList(null))).isFalse();
  }

  @Test
  void anEmptyListIsNoticedAtAnyDepth() {
    assertThat(parts(Map.of("a", List.of(List.of(), 1))).holdsEmptyList()).isTrue();
    assertThat(parts(Map.of("a", List.of(Map.of(), "[]"))).holdsEmptyList()).isFalse();
  }

  private static Fingerprint fingerprint(List<Object> list) {
    Spelling spelling = Spelling.begin();
    parts(list).spell(spelling);
    return spelling.fingerprint();
  }

  private static FlatTree parts(Object value) {
    FlatTree tree = new FlatTree();
    add(value, tree);
    assertThat(tree.build()).isEqualTo(value);
    return tree;
  }

  private static void add(Object value, FlatTree tree) {
    if (value instanceof String text) {
      tree.add(text);
    } else if (Trees.isList(value) || Trees.isMap(value)) {
      tree.add(Trees.isList(value) ? Mark.LIST : Mark.MAP);
      Trees.list(value).forEach(item -> add(item, tree));
      Trees.map(value)
          .forEach(
              (key, field) -> {
                tree.add(key);
                add(field, tree);
              });
      tree.add(Mark.END);
    } else {
      tree.addScalar(value);
    }
  }
}

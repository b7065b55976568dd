package dev.hygiene.core.internal.tree;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * A receipt identifies the desired state by its fingerprint. If two different trees had the same
 * fingerprint, a change from one to the other would be missed.
 */
class SnapshotFingerprintTest {
  /**
   * Values that could be confused with each other or with the encoding's own brackets and length
   * prefixes, and strings just below and above each length at which the encoding changes.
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
          "a".repeat(1023),
          "a".repeat(1024),
          "@",
          Sha256.ofText("a".repeat(1024)),
          "a".repeat(1100),
          "a".repeat(1099) + "b",
          List.of(),
          List.of(""),
          Map.of());

  @Test
  void everyListOfUpToThreeItemsHasADistinctFingerprint() {
    List<List<Object>> lists = new ArrayList<>(List.of(List.of()));
    for (int i = 0; lists.get(i).size() < 3; i++) {
      for (Object item : ITEMS) {
        lists.add(Stream.concat(lists.get(i).stream(), Stream.of(item)).toList());
      }
    }

    assertThat(lists.stream().map(SnapshotFingerprintTest::fingerprint).distinct().count())
        .isEqualTo(lists.size())
        .isGreaterThan(9_000);
  }

  @Test
  void aNestedOrAbandonedBuilderDoesNotAffectOtherFingerprints() {
    Fingerprint ofA = fingerprint(List.of("a"));
    Fingerprint ofB = fingerprint(List.of("b"));

    FingerprintBuilder.begin().add("x".repeat(2_000));
    FingerprintBuilder outer = FingerprintBuilder.begin();
    outer.bracket(TreeSink.Bracket.LIST);
    outer.add("a");
    assertThat(fingerprint(List.of("b"))).isEqualTo(ofB);
    outer.bracket(TreeSink.Bracket.END);
    assertThat(outer.build()).isEqualTo(ofA);
  }

  @Test
  void aFlatTreeMatchesOnlyTheTreeThatItWasBuiltFrom() {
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
      FlatTree flat = flatten(tree);
      assertThat(trees.stream().filter(flat::isOf).distinct()).containsExactly(tree);
    }
    assertThat(flatten(List.of(1)).isOf(Collections.singletonList(null))).isFalse();
  }

  @Test
  void anEmptyListIsNoticedAtAnyDepth() {
    assertThat(flatten(Map.of("a", List.of(List.of(), 1))).mayHoldEmptyList()).isTrue();
    assertThat(flatten(Map.of("a", List.of(Map.of(), "[]"))).mayHoldEmptyList()).isFalse();
  }

  @Test
  void onlyMetadataBelowTheTopLevelCountsAsNested() {
    assertThat(
            flatten(Map.of("metadata", Map.of("labels", Map.of()), "spec", List.of()))
                .mayHoldNestedMetadata())
        .isFalse();
    assertThat(
            flatten(Map.of("spec", List.of(Map.of("metadata", Map.of())))).mayHoldNestedMetadata())
        .isTrue();
  }

  private static Fingerprint fingerprint(List<Object> list) {
    return flatten(list).fingerprint();
  }

  private static FlatTree flatten(Object value) {
    FlatTree tree = FlatTree.of(value);
    assertThat(tree.build()).isEqualTo(value);
    return tree;
  }
}

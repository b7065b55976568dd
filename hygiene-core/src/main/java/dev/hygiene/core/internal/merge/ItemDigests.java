package dev.hygiene.core.internal.merge;

import dev.hygiene.core.internal.compare.Node;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.stored.SharedItemsRecord;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Matches the items of lists that have no keys. Each item is represented by a set of digests, one
 * for each value in it.
 */
final class ItemDigests {
  private ItemDigests() {}

  /**
   * The digests of each item, in its canonical form.
   *
   * @param value a version of the list, such as the desired or the live one
   * @param ordered whether the order of lists inside an item counts
   */
  static List<Set<String>> of(Node list, @Nullable Object value, Shape shape, boolean ordered) {
    return Trees.list(list.canonical().of(list.path(), Trees.list(value), shape)).stream()
        .map(item -> SharedItemsRecord.digestsOf(item, ordered))
        .toList();
  }

  /**
   * For each wanted item, the position of an equal stored item, or -1. No position is used twice.
   *
   * @param allowExtraValues whether, if no item is equal, one with more values (such as defaults)
   *     matches
   */
  static int[] match(List<Set<String>> wanted, List<Set<String>> stored, boolean allowExtraValues) {
    Map<Set<String>, Deque<Integer>> free = new LinkedHashMap<>();
    for (int i = 0; i < stored.size(); i++) {
      free.computeIfAbsent(stored.get(i), unused -> new ArrayDeque<>()).add(i);
    }
    int[] positions = wanted.stream().mapToInt(item -> take(free.get(item))).toArray();
    free.values().removeIf(Deque::isEmpty);
    for (int i = 0; allowExtraValues && i < positions.length; i++) {
      for (var candidate : free.entrySet()) {
        if (positions[i] < 0 && candidate.getKey().containsAll(wanted.get(i))) {
          positions[i] = take(candidate.getValue());
        }
      }
    }
    return positions;
  }

  private static int take(@Nullable Deque<Integer> positions) {
    return positions == null || positions.isEmpty() ? -1 : positions.remove();
  }
}

package dev.hygiene.core.internal.merge;

import dev.hygiene.core.internal.compare.Node;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.stored.Encoding;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Recognises the items of a list that has no keys, by a digest of each value in them. */
final class ItemDigests {
  private static final int DIGEST_BYTES = 6;

  private ItemDigests() {}

  /**
   * The digests for each item of a list.
   *
   * @param ordered whether the order of lists inside an item counts
   */
  static List<Set<String>> of(Node list, @Nullable Object value, Shape shape, boolean ordered) {
    List<Set<String>> items = new ArrayList<>();
    for (Object item : Trees.list(list.canonical().of(list.path(), Trees.list(value), shape))) {
      Set<String> digests = new TreeSet<>();
      collect(List.of(), item, ordered, digests);
      items.add(digests);
    }
    return items;
  }

  /**
   * For each wanted item, the position of a stored one of its own, or -1.
   *
   * @param loosely whether, failing an equal one, one with further values will do, such as defaults
   */
  static int[] match(List<Set<String>> wanted, List<Set<String>> stored, boolean loosely) {
    Map<Set<String>, Deque<Integer>> free = new LinkedHashMap<>();
    for (int i = 0; i < stored.size(); i++) {
      free.computeIfAbsent(stored.get(i), unused -> new ArrayDeque<>()).add(i);
    }
    int[] positions = wanted.stream().mapToInt(item -> take(free.get(item))).toArray();
    free.values().removeIf(Deque::isEmpty);
    for (int i = 0; loosely && i < positions.length; i++) {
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

  private static void collect(
      List<Object> steps, @Nullable Object value, boolean ordered, Set<String> digests) {
    Trees.map(value).forEach((name, part) -> collect(List.of(steps, name), part, ordered, digests));
    List<Object> items = Trees.list(value);
    for (int i = 0; i < items.size(); i++) {
      collect(List.of(steps, ordered ? i : 0), items.get(i), ordered, digests);
    }
    if (Trees.map(value).isEmpty() && items.isEmpty()) {
      digests.add(
          HexFormat.of().formatHex(Encoding.digest(Arrays.asList(steps, value)), 0, DIGEST_BYTES));
    }
  }
}

package dev.hygiene.fabric8.internal.document;

import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.beans.JsonValues;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Matches the items of an edited list with those of the original, so that what the user wrote in an
 * item, such as unknown fields and spelled-out defaults, follows the item when it moves.
 *
 * <p>Each step matches only items that the earlier steps left over:
 *
 * <ol>
 *   <li>items that are equal;
 *   <li>items with the same {@code name};
 *   <li>for a new item without a name, the old one with the most fields in common;
 *   <li>items at the same position, if the list is ordered.
 * </ol>
 *
 * <p>From {@code [{name: a}, {port: 1, tls: true}]} to {@code [{port: 1, tls: false}, {name: b},
 * {name: a, port: 2}]}, the origins are 1 (step 3), -1 (a new item) and 0 (step 2).
 */
final class ItemMatcher {
  private final List<@Nullable Object> before;
  private final List<@Nullable Object> after;
  private final int[] origins;
  private final BitSet taken = new BitSet();

  private ItemMatcher(List<@Nullable Object> before, List<@Nullable Object> after, int[] origins) {
    this.before = before;
    this.after = after;
    this.origins = origins;
  }

  /** For each new item, the index of the old item that it matches, or -1. */
  static int[] origins(
      List<@Nullable Object> before, List<@Nullable Object> after, boolean ordered) {
    int[] origins = new int[after.size()];
    Arrays.fill(origins, -1);
    ItemMatcher matcher = new ItemMatcher(before, after, origins);
    matcher.matchEqual(item -> Collections.singletonList(item));
    matcher.matchEqual(ItemMatcher::name);
    matcher.matchSimilar();
    for (int i = 0; ordered && i < Math.min(before.size(), after.size()); i++) {
      if (origins[i] < 0 && !matcher.taken.get(i)) {
        matcher.match(i, i);
      }
    }
    return origins;
  }

  private static @Nullable Object name(@Nullable Object item) {
    return Trees.get(item, "name");
  }

  private void matchEqual(Function<@Nullable Object, @Nullable Object> identity) {
    List<@Nullable String> oldKeys = keys(before, identity, old -> !taken.get(old));
    List<@Nullable String> keys = keys(after, identity, i -> origins[i] < 0);
    matchUnmoved(oldKeys, keys);
    Map<String, Deque<Integer>> unmatchedByKey = new HashMap<>();
    for (int old = 0; old < before.size(); old++) {
      String key = oldKeys.get(old);
      if (key != null && !taken.get(old)) {
        unmatchedByKey.computeIfAbsent(key, unused -> new ArrayDeque<>()).add(old);
      }
    }
    for (int i = 0; i < after.size(); i++) {
      Deque<Integer> candidates = origins[i] < 0 ? unmatchedByKey.get(keys.get(i)) : null;
      if (candidates != null && !candidates.isEmpty()) {
        match(i, candidates.remove());
      }
    }
  }

  /**
   * If several items are equal, prefers the one that has not moved. That is the one at the same
   * position if the list kept its length, and otherwise one in the unchanged run at the start or
   * the end of the list.
   */
  private void matchUnmoved(List<@Nullable String> oldKeys, List<@Nullable String> keys) {
    int growth = after.size() - before.size();
    int shorter = Math.min(before.size(), after.size());
    int head = 0;
    while (head < shorter && (matchIfEqual(head, head, oldKeys, keys) || growth == 0)) {
      head++;
    }
    int i = after.size() - 1;
    while (Math.min(i, i - growth) >= head && matchIfEqual(i, i - growth, oldKeys, keys)) {
      i--;
    }
  }

  /** Matches the two items if their keys are equal, and returns whether they are now matched. */
  private boolean matchIfEqual(
      int item, int old, List<@Nullable String> oldKeys, List<@Nullable String> keys) {
    String key = keys.get(item);
    if (key != null && key.equals(oldKeys.get(old))) {
      match(item, old);
    }
    return origins[item] == old;
  }

  private static List<@Nullable String> keys(
      List<@Nullable Object> items,
      Function<@Nullable Object, @Nullable Object> identity,
      IntPredicate wanted) {
    List<@Nullable String> keys = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      Object key = wanted.test(i) ? identity.apply(items.get(i)) : null;
      keys.add(key == null ? null : JsonValues.key(key));
    }
    return keys;
  }

  private void matchSimilar() {
    Map<Integer, Map<String, Object>> nameless =
        objects(after, i -> origins[i] < 0 && name(after.get(i)) == null);
    if (nameless.isEmpty()) {
      return;
    }
    SimilarityIndex index = SimilarityIndex.of(objects(before, old -> !taken.get(old)), nameless);
    // The most similar pairs are matched first. Otherwise an inserted item could take the old item
    // that fits the next one better, and all later unknown fields would move to the wrong items.
    NavigableMap<Integer, List<Integer>> byCommonFields = new TreeMap<>();
    for (int i : nameless.keySet()) {
      SimilarityIndex.Match closest = index.closest(i);
      if (closest != null) {
        byCommonFields.computeIfAbsent(closest.common(), unused -> new ArrayList<>()).add(i);
      }
    }
    for (int i : byCommonFields.descendingMap().values().stream().flatMap(List::stream).toList()) {
      SimilarityIndex.Match closest = index.closest(i);
      if (closest != null) {
        index.remove(closest.index());
        match(i, closest.index());
      }
    }
  }

  private static Map<Integer, Map<String, Object>> objects(
      List<@Nullable Object> items, IntPredicate wanted) {
    Map<Integer, Map<String, Object>> objects = new LinkedHashMap<>();
    for (int i = 0; i < items.size(); i++) {
      if (wanted.test(i) && Trees.isMap(items.get(i))) {
        objects.put(i, Trees.map(items.get(i)));
      }
    }
    return objects;
  }

  private void match(int item, int old) {
    origins[item] = old;
    taken.set(old);
  }
}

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

/** Finds which old item of a list each new item continues, so that its spelling moves with it. */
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

  /**
   * For each new item the index of its old one, or -1. Items match if they are equal, else by name,
   * else if they have none by the most fields in common, else by position if that means anything.
   */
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
    Map<String, Deque<Integer>> waiting = new HashMap<>();
    for (int old = 0; old < before.size(); old++) {
      String key = oldKeys.get(old);
      if (key != null && !taken.get(old)) {
        waiting.computeIfAbsent(key, unused -> new ArrayDeque<>()).add(old);
      }
    }
    for (int i = 0; i < after.size(); i++) {
      Deque<Integer> candidates = origins[i] < 0 ? waiting.get(keys.get(i)) : null;
      if (candidates != null && !candidates.isEmpty()) {
        match(i, candidates.remove());
      }
    }
  }

  /**
   * Of several equal items, the one that has not moved goes first: at the same position if the list
   * kept its length, or else in the unchanged run at either end.
   */
  private void matchUnmoved(List<@Nullable String> oldKeys, List<@Nullable String> keys) {
    int growth = after.size() - before.size();
    int shorter = Math.min(before.size(), after.size());
    int head = 0;
    while (head < shorter && (continues(head, head, oldKeys, keys) || growth == 0)) {
      head++;
    }
    int i = after.size() - 1;
    while (Math.min(i, i - growth) >= head && continues(i, i - growth, oldKeys, keys)) {
      i--;
    }
  }

  /** Matches the two if their keys are equal, and says whether they are matched. */
  private boolean continues(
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
    // The closest go first. Otherwise an inserted item takes the old one that the next item
    // continues, and every unknown field after it moves to the wrong item.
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

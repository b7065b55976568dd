package dev.hygiene.fabric8.internal.document;

import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.beans.JsonValues;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds which old item of a list each new item continues, so that its spelling moves with it. */
final class ItemMatcher {
  private final List<@Nullable Object> before;
  private final List<@Nullable Object> after;
  private final int[] origins;
  private final BitSet taken = new BitSet();

  private ItemMatcher(List<@Nullable Object> before, List<@Nullable Object> after) {
    this.before = before;
    this.after = after;
    this.origins = new int[after.size()];
    Arrays.fill(origins, -1);
  }

  /**
   * For each new item the index of its old one, or -1. Items match if they are equal, else by name,
   * else if they have none by the most fields in common, else by position if that means anything.
   */
  static int[] origins(
      List<@Nullable Object> before, List<@Nullable Object> after, boolean ordered) {
    ItemMatcher matcher = new ItemMatcher(before, after);
    matcher.matchEqual(item -> Collections.singletonList(item));
    matcher.matchEqual(ItemMatcher::name);
    matcher.matchSimilar();
    for (int i = 0; ordered && i < Math.min(before.size(), after.size()); i++) {
      if (matcher.origins[i] < 0 && !matcher.taken.get(i)) {
        matcher.match(i, i);
      }
    }
    return matcher.origins;
  }

  private static @Nullable Object name(@Nullable Object item) {
    return Trees.get(item, "name");
  }

  private void matchEqual(Function<@Nullable Object, @Nullable Object> identity) {
    Map<String, Deque<Integer>> waiting = new HashMap<>();
    for (int old = 0; old < before.size(); old++) {
      Object key = identity.apply(before.get(old));
      if (key != null && !taken.get(old)) {
        waiting.computeIfAbsent(JsonValues.key(key), unused -> new ArrayDeque<>()).add(old);
      }
    }
    for (int i = 0; i < after.size(); i++) {
      Object key = origins[i] < 0 ? identity.apply(after.get(i)) : null;
      Deque<Integer> candidates = key == null ? null : waiting.get(JsonValues.key(key));
      if (candidates != null && !candidates.isEmpty()) {
        match(i, candidates.remove());
      }
    }
  }

  private void matchSimilar() {
    for (int i = 0; i < after.size(); i++) {
      if (origins[i] >= 0 || name(after.get(i)) != null) {
        continue;
      }
      int best = -1;
      long most = 0;
      for (int old = taken.nextClearBit(0);
          old < before.size();
          old = taken.nextClearBit(old + 1)) {
        long common = fieldsInCommon(before.get(old), after.get(i));
        if (common > most || (common == most && common > 0 && old == i)) {
          best = old;
          most = common;
        }
      }
      if (best >= 0) {
        match(i, best);
      }
    }
  }

  private static long fieldsInCommon(@Nullable Object one, @Nullable Object other) {
    return Trees.map(one).entrySet().stream()
        .filter(field -> JsonValues.same(field.getValue(), Trees.get(other, field.getKey())))
        .count();
  }

  private void match(int item, int old) {
    origins[item] = old;
    taken.set(old);
  }
}

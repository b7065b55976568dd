package dev.hygiene.test;

import dev.hygiene.core.internal.tree.Trees;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The JSON merge patch that client-side apply sends. Lists are replaced whole. */
final class MergePatch {
  private MergePatch() {}

  /**
   * A patch that sets each wanted field which differs in the live object, and removes each field
   * that was applied last time and is no longer wanted.
   */
  static Map<String, Object> threeWay(
      Map<String, Object> lastApplied, Map<String, Object> wanted, Map<String, Object> live) {
    Map<String, Object> patch = new LinkedHashMap<>();
    for (String key : Trees.keys(wanted, lastApplied)) {
      Object value = wanted.get(key);
      if (value instanceof Map && live.get(key) instanceof Map) {
        var inner =
            threeWay(Trees.map(lastApplied.get(key)), Trees.map(value), Trees.map(live.get(key)));
        if (!inner.isEmpty()) {
          patch.put(key, inner);
        }
      } else if (!Objects.equals(value, live.get(key))) {
        patch.put(key, value);
      }
    }
    return patch;
  }

  /**
   * The live value without the fields that were not applied last time, as Argo CD compares it. List
   * items are paired by position, and extra ones stay.
   */
  static @Nullable Object withoutAdditions(@Nullable Object lastApplied, @Nullable Object live) {
    if (Trees.isMap(lastApplied) && Trees.isMap(live)) {
      Map<String, @Nullable Object> kept = new LinkedHashMap<>();
      Trees.map(lastApplied)
          .forEach((key, value) -> kept.put(key, withoutAdditions(value, Trees.get(live, key))));
      return kept;
    }
    List<Object> applied = Trees.list(lastApplied);
    List<Object> items = Trees.list(live);
    return items.isEmpty()
        ? live
        : IntStream.range(0, items.size())
            .mapToObj(
                i -> withoutAdditions(i < applied.size() ? applied.get(i) : null, items.get(i)))
            .toList();
  }
}

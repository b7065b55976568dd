package dev.hygiene.test;

import dev.hygiene.core.internal.tree.Trees;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** The JSON merge patch that client-side apply sends. Lists are replaced whole. */
final class MergePatch {
  private MergePatch() {}

  /**
   * Sets what live lacks of wanted, and removes what was applied last time and is wanted no more.
   */
  static Map<String, Object> threeWay(
      Map<String, Object> last, Map<String, Object> wanted, Map<String, Object> live) {
    Map<String, Object> patch = new LinkedHashMap<>();
    for (String key : Trees.keys(wanted, last)) {
      Object value = wanted.get(key);
      if (value instanceof Map && live.get(key) instanceof Map) {
        var inner = threeWay(Trees.map(last.get(key)), Trees.map(value), Trees.map(live.get(key)));
        if (!inner.isEmpty()) {
          patch.put(key, inner);
        }
      } else if (!Objects.equals(value, live.get(key))) {
        patch.put(key, value);
      }
    }
    return patch;
  }
}

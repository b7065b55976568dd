package dev.hygiene.random.edits;

import dev.hygiene.random.Trees;
import java.util.List;
import java.util.Map;

/**
 * One part of a spec that can vary, such as the strategy or a probe's handler, with its
 * alternatives.
 *
 * @param place the path from the spec to the map that an alternative's fields go into
 */
record Aspect(List<String> place, List<Map<String, Object>> alternatives) {
  private static final String CONDITION = "only";

  /** The fields that an alternative sets. */
  Map<String, Object> fields(int alternative) {
    Map<String, Object> fields = Trees.copyMap(alternatives.get(alternative));
    fields.remove(CONDITION);
    return fields;
  }

  /** Puts an alternative into the spec, unless its condition does not hold there. */
  void put(int alternative, Map<String, Object> spec) {
    Map<String, Object> target = in(spec);
    if (Trees.map(alternatives.get(alternative).get(CONDITION)).entrySet().stream()
        .allMatch(only -> Trees.list(only.getValue()).contains(target.get(only.getKey())))) {
      target.putAll(fields(alternative));
    }
  }

  /** Whether the spec has a field of the alternative. */
  boolean isSet(int alternative, Map<String, Object> spec) {
    return fields(alternative).keySet().stream().anyMatch(in(spec)::containsKey);
  }

  /** The map at this aspect's place. */
  Map<String, Object> in(Map<String, Object> spec) {
    Object node = spec;
    for (String step : place) {
      node =
          node instanceof List<?> items ? items.get(Integer.parseInt(step)) : Trees.get(node, step);
    }
    return Trees.map(node);
  }
}

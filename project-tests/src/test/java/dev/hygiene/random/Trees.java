package dev.hygiene.random;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads and edits JSON that has been parsed into maps and lists. The random tests do not use the
 * library's code for this, so that a bug there cannot hide itself.
 */
public final class Trees {
  private Trees() {}

  /** Returns the value as a map, or an empty map if it is anything else. */
  @SuppressWarnings("unchecked")
  public static Map<String, Object> map(@Nullable Object value) {
    return value instanceof Map ? (Map<String, Object>) value : Collections.emptyMap();
  }

  /** Returns the value as a list, or an empty list if it is anything else. */
  @SuppressWarnings("unchecked")
  public static List<Object> list(@Nullable Object value) {
    return value instanceof List ? (List<Object>) value : Collections.emptyList();
  }

  /** Returns the value under a chain of field names, or null if there is none. */
  public static @Nullable Object get(@Nullable Object tree, String... names) {
    Object value = tree;
    for (String name : names) {
      value = map(value).get(name);
    }
    return value;
  }

  /** Returns the map under a chain of field names, and creates it if it is missing. */
  public static Map<String, Object> open(Map<String, Object> tree, String... names) {
    Map<String, Object> current = tree;
    for (String name : names) {
      current =
          map(
              current.compute(
                  name, (key, old) -> old instanceof Map ? old : new LinkedHashMap<>()));
    }
    return current;
  }

  /** Returns a deep, mutable copy. */
  public static Map<String, Object> copyMap(Map<String, Object> tree) {
    return map(Json.read(Json.write(tree)));
  }

  /** Returns the keys that are in either map. */
  public static Set<String> keys(Map<String, Object> first, Map<String, Object> second) {
    Set<String> keys = new LinkedHashSet<>(first.keySet());
    keys.addAll(second.keySet());
    return keys;
  }
}

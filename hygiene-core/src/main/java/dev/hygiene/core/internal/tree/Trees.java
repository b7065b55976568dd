package dev.hygiene.core.internal.tree;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads and copies JSON trees: maps with text keys, lists, text, numbers, booleans and null. */
public final class Trees {
  /** The nesting limit of fabric8's JSON parser. No object that a client can read is deeper. */
  public static final int MAX_DEPTH = 1000;

  private static final BigDecimal LONG_MIN = BigDecimal.valueOf(Long.MIN_VALUE);
  private static final BigDecimal LONG_MAX = BigDecimal.valueOf(Long.MAX_VALUE);

  private Trees() {}

  /**
   * Whether the value is a map. Common classes are tested first, because before JDK 23 a failing
   * {@code instanceof} of an interface is slow: it searches all interfaces of the value's class.
   */
  public static boolean isMap(@Nullable Object value) {
    return value instanceof HashMap || (!isUsual(value) && value instanceof Map);
  }

  /** Whether the value is a list; see {@link #isMap}. */
  public static boolean isList(@Nullable Object value) {
    return value instanceof ArrayList || (!isUsual(value) && value instanceof List);
  }

  private static boolean isUsual(@Nullable Object value) {
    return value instanceof String
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof HashMap
        || value instanceof ArrayList;
  }

  /** The value as a map, or an immutable empty one if it is anything else. */
  @SuppressWarnings("unchecked")
  public static Map<String, Object> map(@Nullable Object value) {
    return value != null && isMap(value) ? (Map<String, Object>) value : Collections.emptyMap();
  }

  /** The value as a list, or an immutable empty one if it is anything else. */
  @SuppressWarnings("unchecked")
  public static List<Object> list(@Nullable Object value) {
    return value != null && isList(value) ? (List<Object>) value : Collections.emptyList();
  }

  /** The value under a chain of field names, or null. */
  public static @Nullable Object get(@Nullable Object tree, String... names) {
    Object value = tree;
    for (String name : names) {
      value = map(value).get(name);
    }
    return value;
  }

  /** The map under a chain of field names, created where it is missing. */
  public static Map<String, Object> open(Map<String, Object> tree, String... names) {
    Map<String, Object> current = tree;
    for (String name : names) {
      if (!(current.get(name) instanceof Map)) {
        current.put(name, new LinkedHashMap<>());
      }
      current = map(current.get(name));
    }
    return current;
  }

  /** A deep, mutable copy. */
  public static @Nullable Object copy(@Nullable Object value) {
    if (isMap(value)) {
      Map<String, Object> copy = new LinkedHashMap<>();
      for (var entry : map(value).entrySet()) {
        copy.put(entry.getKey(), copy(entry.getValue()));
      }
      return copy;
    }
    if (isList(value)) {
      List<Object> list = list(value);
      List<Object> copy = new ArrayList<>(list.size());
      for (Object item : list) {
        copy.add(copy(item));
      }
      return copy;
    }
    return value;
  }

  /** A deep, mutable copy of a map. */
  public static Map<String, Object> copyMap(Map<String, Object> map) {
    return map(copy(map));
  }

  /**
   * A copy of the object with edited metadata. Only the root map and the metadata map are copied.
   */
  public static Map<String, Object> withMetadata(
      Map<String, Object> object, Consumer<Map<String, Object>> edit) {
    Map<String, Object> metadata = new LinkedHashMap<>(map(object.get("metadata")));
    edit.accept(metadata);
    Map<String, Object> result = new LinkedHashMap<>(object);
    result.compute("metadata", (key, old) -> metadata.isEmpty() ? null : metadata);
    return result;
  }

  /** The keys of either map, in their order. */
  public static Set<String> keys(Map<String, Object> first, Map<String, Object> second) {
    Set<String> keys = new LinkedHashSet<>(first.keySet());
    keys.addAll(second.keySet());
    return keys;
  }

  /** Whether the value is an empty map or list. */
  public static boolean isEmpty(@Nullable Object value) {
    return (isMap(value) && map(value).isEmpty()) || (isList(value) && list(value).isEmpty());
  }

  /**
   * Normalizes a number so that {@code equals} compares values: a Long if it is whole and fits,
   * otherwise a BigDecimal, or text if it is not finite. Other values are returned unchanged.
   */
  public static @Nullable Object scalar(@Nullable Object value) {
    if (!(value instanceof Number number) || value instanceof Long) {
      return value;
    }
    if (number instanceof Integer) {
      return number.longValue();
    }
    if ((number instanceof Double || number instanceof Float)
        && !Double.isFinite(number.doubleValue())) {
      return number.toString();
    }
    BigDecimal exact = new BigDecimal(number.toString()).stripTrailingZeros();
    if (exact.scale() <= 0 && exact.compareTo(LONG_MIN) >= 0 && exact.compareTo(LONG_MAX) <= 0) {
      return exact.longValueExact();
    }
    return exact;
  }
}

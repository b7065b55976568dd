package dev.hygiene.fabric8.internal.beans;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Compares trees as JSON, where neither the order of keys nor the Java type of a number counts. */
public final class JsonValues {
  private static final List<Class<?>> KINDS =
      List.of(Boolean.class, Number.class, String.class, List.class, Map.class);

  private JsonValues() {}

  /** Whether two trees are the same JSON. */
  public static boolean same(@Nullable Object one, @Nullable Object other) {
    if (Trees.isMap(one) && Trees.isMap(other)) {
      Map<String, Object> others = Trees.map(other);
      for (var entry : Trees.map(one).entrySet()) {
        if (!others.containsKey(entry.getKey())
            || !same(entry.getValue(), others.get(entry.getKey()))) {
          return false;
        }
      }
      return Trees.map(one).size() == others.size();
    }
    if (Trees.isList(one) && Trees.isList(other)) {
      List<Object> items = Trees.list(one);
      List<Object> others = Trees.list(other);
      for (int i = 0; i < items.size() && i < others.size(); i++) {
        if (!same(items.get(i), others.get(i))) {
          return false;
        }
      }
      return items.size() == others.size();
    }
    return Objects.equals(one, other) || Objects.equals(scalar(one), scalar(other));
  }

  /** A string that is equal for two trees if, and only if, they are the {@link #same}. */
  public static String key(@Nullable Object tree) {
    return Json.write(canonical(tree));
  }

  /**
   * The trees sorted: null, booleans, numbers, strings, lists, objects. The restart hash sorts sets
   * with this, so the order must never change.
   */
  public static List<@Nullable Object> sorted(List<@Nullable Object> trees) {
    record Keyed(@Nullable Object key, @Nullable Object tree) {}
    List<@Nullable Object> sorted = new ArrayList<>();
    trees.stream()
        .map(tree -> new Keyed(canonical(tree), tree))
        .sorted((one, other) -> compare(one.key(), other.key()))
        .forEachOrdered(each -> sorted.add(each.tree()));
    return sorted;
  }

  /**
   * Whether neither tree {@linkplain #sorted sorts} before the other. This is {@link #same}, except
   * that it cannot tell one {@code @JsonRawValue} from another. Format 1 of the restart hash
   * depends on that.
   */
  public static boolean sortEqually(@Nullable Object one, @Nullable Object other) {
    return compare(canonical(one), canonical(other)) == 0;
  }

  /** A scalar as JSON holds it: bytes as Base64, and each number in one representation. */
  private static @Nullable Object scalar(@Nullable Object value) {
    return value instanceof byte[] bytes
        ? Base64.getEncoder().encodeToString(bytes)
        : Trees.scalar(value);
  }

  private static @Nullable Object canonical(@Nullable Object tree) {
    if (Trees.isMap(tree)) {
      Map<String, @Nullable Object> sorted = new TreeMap<>();
      Trees.map(tree).forEach((key, value) -> sorted.put(key, canonical(value)));
      return sorted;
    }
    if (Trees.isList(tree)) {
      List<@Nullable Object> items = new ArrayList<>();
      Trees.list(tree).forEach(item -> items.add(canonical(item)));
      return items;
    }
    return scalar(tree);
  }

  private static int compare(@Nullable Object one, @Nullable Object other) {
    int byKind = Integer.compare(kind(one), kind(other));
    if (byKind != 0 || one == null || other == null) {
      return byKind;
    }
    if (one instanceof Map || one instanceof List) {
      Iterator<?> items = parts(one);
      Iterator<?> others = parts(other);
      while (items.hasNext() && others.hasNext()) {
        int order = compare(items.next(), others.next());
        if (order != 0) {
          return order;
        }
      }
      return Boolean.compare(items.hasNext(), others.hasNext());
    }
    return one instanceof Number
        ? new BigDecimal(one.toString()).compareTo(new BigDecimal(other.toString()))
        : one.toString().compareTo(other.toString());
  }

  private static Iterator<?> parts(Object container) {
    return container instanceof Map<?, ?> map
        ? map.entrySet().stream()
            .map(each -> Arrays.asList(each.getKey(), each.getValue()))
            .iterator()
        : Trees.list(container).iterator();
  }

  private static int kind(@Nullable Object value) {
    int kind = KINDS.size() - 1;
    while (kind >= 0 && !KINDS.get(kind).isInstance(value)) {
      kind--;
    }
    return kind;
  }
}

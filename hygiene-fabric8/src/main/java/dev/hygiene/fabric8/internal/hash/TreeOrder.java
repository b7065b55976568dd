package dev.hygiene.fabric8.internal.hash;

import dev.hygiene.core.internal.tree.Trees;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Rules 7 and 8: the order of a set's items, and the value of a number. */
final class TreeOrder {
  private static final List<Class<?>> KINDS =
      List.of(Boolean.class, Number.class, String.class, List.class, Map.class);

  private TreeOrder() {}

  static boolean same(@Nullable Object one, @Nullable Object other) {
    return compare(one, other) == 0;
  }

  static int compare(@Nullable Object left, @Nullable Object right) {
    Object one = scalar(left);
    Object other = scalar(right);
    int byKind = Integer.compare(kind(one), kind(other));
    if (byKind != 0 || one == null || other == null) {
      return byKind;
    }
    if (one instanceof Map) {
      return compareLists(flatten(one), flatten(other));
    }
    if (one instanceof List) {
      return compareLists(Trees.list(one), Trees.list(other));
    }
    return one instanceof Number
        ? new BigDecimal(one.toString()).compareTo(new BigDecimal(other.toString()))
        : one.toString().compareTo(other.toString());
  }

  /** A scalar as JSON holds it: bytes as Base64, and a fraction as its shortest decimal. */
  static @Nullable Object scalar(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    }
    if (!(value instanceof Double || value instanceof Float)) {
      return value;
    }
    double exact = ((Number) value).doubleValue();
    if (!Double.isFinite(exact)) {
      return value.toString();
    }
    // Double.toString will not do: JDK 17 prints 2e23 as 1.9999999999999998E23, later ones do not.
    for (int digits = 1; ; digits++) {
      BigDecimal rounded =
          new BigDecimal(exact).round(new MathContext(digits, RoundingMode.HALF_EVEN));
      String text = rounded.toString();
      if ((value instanceof Float ? Float.parseFloat(text) : Double.parseDouble(text)) == exact) {
        return rounded;
      }
    }
  }

  private static int kind(@Nullable Object value) {
    int kind = KINDS.size() - 1;
    while (kind >= 0 && !KINDS.get(kind).isInstance(value)) {
      kind--;
    }
    return kind;
  }

  private static List<Object> flatten(Object map) {
    List<Object> keysAndValues = new ArrayList<>();
    new TreeMap<>(Trees.map(map))
        .forEach((key, value) -> Collections.addAll(keysAndValues, key, value));
    return keysAndValues;
  }

  private static int compareLists(List<Object> one, List<Object> other) {
    for (int i = 0; i < one.size() && i < other.size(); i++) {
      int order = compare(one.get(i), other.get(i));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(one.size(), other.size());
  }
}

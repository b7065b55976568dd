package dev.hygiene.fabric8.internal.beans;

import com.fasterxml.jackson.annotation.JsonRawValue;
import java.lang.reflect.AnnotatedElement;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Text that Jackson puts into JSON as it is, as for a {@code @JsonRawValue} property. In a tree it
 * arrives as Jackson's {@code RawValue}, whose {@code toString} is the same for every text.
 */
public final class RawValues {
  private static final Class<?> RAW_VALUE = Jackson.load("util.RawValue");
  private static final TypeCache<Boolean> DECLARED = new TypeCache<>(RawValues::search);

  private RawValues() {}

  /** The text of a tree's scalar; null if it is no raw value. */
  public static @Nullable String textOf(@Nullable Object scalar) {
    if (scalar == null || !RAW_VALUE.isInstance(scalar)) {
      return null;
    }
    return String.valueOf(Jackson.invoke(Jackson.method(scalar, "rawValue"), scalar));
  }

  /** Whether the type declares a raw value, or the type of anything in its defaults does. */
  public static boolean areDeclaredBy(JsonType type) {
    return DECLARED.get(type);
  }

  private static boolean search(JsonType type) {
    Set<JsonType> types = new HashSet<>();
    collect(type, types);
    return types.stream().anyMatch(each -> isAnnotated(each.raw()));
  }

  private static void collect(JsonType type, Set<JsonType> types) {
    if (!types.add(type)) {
      return;
    }
    for (BeanProperty property : Beans.properties(type)) {
      try {
        Object value = property.defaultValue().value();
        if (value != null) {
          ObjectGraph.check(value, inner -> collect(inner, types));
        }
      } catch (IllegalArgumentException unusable) {
        // A faulty default is reported when a value is compared with it.
      }
    }
  }

  private static boolean isAnnotated(Class<?> type) {
    return Reflection.withSupertypes(type).stream()
        .filter(each -> !each.getName().startsWith("java.") && !Beans.isModel(each))
        .<AnnotatedElement>flatMap(
            each ->
                Stream.concat(
                    Arrays.stream(each.getDeclaredFields()),
                    Arrays.stream(each.getDeclaredMethods())))
        .anyMatch(member -> member.isAnnotationPresent(JsonRawValue.class));
  }
}

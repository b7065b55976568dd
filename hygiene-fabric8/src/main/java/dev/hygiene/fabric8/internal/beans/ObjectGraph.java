package dev.hygiene.fabric8.internal.beans;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.fabric8.kubernetes.api.model.AnyType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Refuses an object that cannot become a tree, before anything copies it or recurses into it: one
 * that has a cycle, is too deep or too large, or holds a value that Jackson would write wrongly.
 *
 * <p>A tree repeats a shared object in each place that refers to it. 60 objects that each hold the
 * next one twice would become 2<sup>60</sup> nodes. So each object is walked once, and its size is
 * remembered and added again at each further reference.
 */
public final class ObjectGraph {
  /** Jackson 3's own limit on nested objects and lists. */
  public static final int MAX_DEPTH = 500;

  /** Far more than a resource or a configuration holds. A shared value counts at each reference. */
  static final int MAX_VALUES = 5_000_000;

  /** This many characters of a string, or bytes of an array, count as one more value. */
  static final int CHARACTERS_PER_VALUE = 64;

  private static final Set<Class<?>> OPTIONALS =
      Set.of(Optional.class, OptionalInt.class, OptionalLong.class, OptionalDouble.class);

  /** How many values an object expands to, and how many levels of objects and lists it has. */
  private record Extent(long values, int height) {}

  /** Marks the objects that enclose the one being visited. */
  private static final Extent IN_PROGRESS = new Extent(-1, -1);

  private final IdentityHashMap<Object, Extent> visited = new IdentityHashMap<>();
  private final Consumer<JsonType> checkType;
  private long values;
  private int depth;

  private ObjectGraph(Consumer<JsonType> checkType) {
    this.checkType = checkType;
  }

  /** Throws an {@link IllegalArgumentException} if the object cannot become a tree. */
  public static void check(Object root) {
    check(root, type -> {});
  }

  /** As {@link #check(Object)}, and also calls {@code checkType} with the type of each value. */
  static void check(Object root, Consumer<JsonType> checkType) {
    new ObjectGraph(checkType).visit(root, root.getClass().getName());
  }

  /** Refuses an {@code Optional}. The error starts with {@code where}. */
  public static void refuseOptional(Class<?> type, Object where) {
    if (OPTIONALS.contains(type)) {
      throw new IllegalArgumentException(
          where
              + ": fabric8 7 cannot write an Optional, and fabric8 8 can. Use a nullable type,"
              + " or mark the getter @JsonIgnore.");
    }
  }

  /** The error for nesting beyond {@link #MAX_DEPTH}. */
  public static IllegalArgumentException tooDeep(Object where) {
    return new IllegalArgumentException(
        "%s: objects and lists are nested more than %d deep, or a default contains itself. Flatten it."
            .formatted(where, MAX_DEPTH));
  }

  // A class with fields but no JSON properties would always be written as {}, hiding every change.
  private static void refuseInvisibleFields(JsonType type) {
    if (type.accessors().isEmpty()
        && Reflection.fields(type.raw()).stream().anyMatch(ObjectGraph::isState)) {
      throw new IllegalArgumentException(
          type.raw().getName()
              + ": Jackson sees none of its fields. Give them getters, @JsonProperty or @JsonIgnore.");
    }
  }

  private static boolean isState(Field field) {
    return !field.isSynthetic()
        && !Modifier.isTransient(field.getModifiers())
        && !field.isAnnotationPresent(JsonIgnore.class);
  }

  /** Counts the value and everything in it, and returns how many levels deep it is. */
  private int visit(@Nullable Object held, Object where) {
    Object value = held instanceof AnyType any ? any.getValue() : held;
    count(1 + length(value) / CHARACTERS_PER_VALUE, where);
    if (value == null || value instanceof String) {
      return 0;
    }
    refuseOptional(value.getClass(), where);
    JsonType type = Beans.MAPPER.type(value.getClass());
    if (type.isOfOtherJackson()) {
      throw new IllegalArgumentException(
          where
              + ": it holds a node of another Jackson version than fabric8's."
              + " Use Map<String, Object>.");
    }
    checkType.accept(type);
    if (!type.isMap() && !type.isList() && !type.isBean()) {
      return 0;
    }
    Extent known = visited.putIfAbsent(value, IN_PROGRESS);
    if (IN_PROGRESS.equals(known)) {
      throw new IllegalArgumentException(
          where
              + ": it leads back to an object that contains it. Break the cycle, or mark it @JsonIgnore.");
    }
    if (known != null) {
      count(known.values(), where);
      if (depth + known.height() > MAX_DEPTH) {
        throw tooDeep(where);
      }
      return known.height();
    }
    if (++depth > MAX_DEPTH) {
      throw tooDeep(where);
    }
    long before = values;
    int height = 1 + (type.isBean() ? visitProperties(value, type) : visitItems(value, where));
    depth--;
    visited.put(value, new Extent(values - before, height));
    return height;
  }

  private int visitProperties(Object bean, JsonType type) {
    refuseInvisibleFields(type);
    int height = 0;
    for (Accessor property : type.accessors()) {
      Object value = property.get(bean);
      // A null property is not written, so it does not count.
      if (value != null) {
        height = Math.max(height, visit(value, property));
      }
    }
    return height;
  }

  private int visitItems(Object container, Object where) {
    if (values + size(container) > MAX_VALUES) {
      throw tooLarge(where);
    }
    if (container instanceof Map<?, ?> map) {
      map.keySet().forEach(key -> count(length(key) / CHARACTERS_PER_VALUE, where));
    }
    int height = 0;
    for (Object item :
        container instanceof Map<?, ?> map ? map.values() : Reflection.items(container)) {
      height = Math.max(height, visit(item, where));
    }
    return height;
  }

  private void count(long more, Object where) {
    values += more;
    if (values > MAX_VALUES) {
      throw tooLarge(where);
    }
  }

  private static int size(Object container) {
    if (container instanceof Map<?, ?> map) {
      return map.size();
    }
    return container instanceof Collection<?> items ? items.size() : Array.getLength(container);
  }

  private static int length(@Nullable Object value) {
    if (value instanceof String text) {
      return text.length();
    }
    return value instanceof byte[] || value instanceof char[] ? Array.getLength(value) : 0;
  }

  private static IllegalArgumentException tooLarge(Object where) {
    return new IllegalArgumentException(
        where
            + ": with it, the object expands to more than 5 million values or 320 million characters."
            + " Make it smaller, or mark it @JsonIgnore.");
  }
}

package dev.hygiene.fabric8.internal.beans;

import dev.hygiene.core.internal.tree.Trees;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * A value that is written as it is, and left out if it is null.
 *
 * @param name null for the map of unknown fields, whose entries are written in its place
 * @param source an accessible field or getter
 */
public record PlainProperty(@Nullable String name, AccessibleObject source, boolean omitsEmpty) {
  private static final Object[] NO_ARGUMENTS = {};

  /** The value in an object; null if it is left out. */
  public @Nullable Object get(Object bean) throws ReflectiveOperationException {
    Object value =
        source instanceof Field field
            ? field.get(bean)
            : ((Method) source).invoke(bean, NO_ARGUMENTS);
    return value == null || (omitsEmpty && isEmpty(value)) ? null : value;
  }

  private static boolean isEmpty(Object value) {
    if (Trees.isMap(value)) {
      return Trees.map(value).isEmpty();
    }
    return value instanceof String text
        ? text.isEmpty()
        : value instanceof Collection<?> items && items.isEmpty();
  }
}

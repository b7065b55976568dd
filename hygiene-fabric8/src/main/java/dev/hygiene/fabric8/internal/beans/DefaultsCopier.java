package dev.hygiene.fabric8.internal.beans;

import static dev.hygiene.fabric8.internal.beans.Beans.MAPPER;
import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Copies an object and fills in its defaults. It copies Java fields, because a round trip through
 * JSON would lose type arguments, ignored fields and whatever {@code @JsonInclude} drops.
 *
 * <p>For each bean it reads all fields, replaces those that hold a JSON property with a copy or
 * with the default, and writes them into a new instance. Given {@code Port(name = "a", number =
 * null)} with {@code @CodeDefault("80")} on {@code number}, it calls the record's constructor with
 * "a" and 80. Fields that are not JSON properties are shared with the original.
 */
public final class DefaultsCopier {
  private int depth;

  private DefaultsCopier() {}

  /** A deep copy with defaults in place of nulls. */
  @SuppressWarnings("unchecked")
  public static <T> T fill(T value) {
    ObjectGraph.check(value);
    return (T)
        requireNonNull(
            new DefaultsCopier()
                .copy(value, MAPPER.type(Object.class), value.getClass().getName()));
  }

  private @Nullable Object copy(@Nullable Object value, JsonType declared, Object where) {
    if (value == null) {
      return null;
    }
    JsonType type = declared.actual(value);
    if (!type.isMap() && !type.isList() && !type.isBean()) {
      // Quantity and IntOrString are JSON scalars but have setters, so they must be copied.
      if (Beans.isModel(type.raw())) {
        return type.read(MAPPER.write(value));
      }
      return value instanceof byte[] bytes ? bytes.clone() : value;
    }
    if (++depth > ObjectGraph.MAX_DEPTH) {
      throw ObjectGraph.tooDeep(where);
    }
    try {
      return type.isBean() ? bean(value, type) : container(value, declared, where);
    } catch (ReflectiveOperationException | JacksonFailure e) {
      throw new IllegalArgumentException(
          "%s: %s cannot be copied with its defaults (%s). Give it a constructor that accepts them, or one without parameters."
              .formatted(where, type.raw().getName(), JacksonFailure.rootCause(e)));
    } finally {
      depth--;
    }
  }

  private Object bean(Object bean, JsonType type) throws ReflectiveOperationException {
    Map<Field, @Nullable Object> state = new LinkedHashMap<>();
    for (Field field : Reflection.fields(type.raw())) {
      state.put(field, Reflection.open(field).get(bean));
    }
    IdentityHashMap<Object, @Nullable Object> copiesByIdentity = new IdentityHashMap<>();
    Map<Field, @Nullable Object> copiesByField = new HashMap<>();
    Map<Method, Object> setterCalls = new LinkedHashMap<>();
    for (BeanProperty property : Beans.properties(type)) {
      Object defaultValue = property.defaultToFill().value();
      Field field = property.field();
      Object value = property.get(bean);
      Object held = field == null ? null : state.get(field);
      if (field != null && held != null) {
        // The field is copied rather than the getter's result, which may be a read-only view.
        boolean sameType = field.getType() == property.type().raw();
        copiesByField.put(
            field, copy(held, sameType ? property.type() : MAPPER.type(field.getType()), property));
      } else if (value != null) {
        // The value may be held by a field of another name, which is found below by identity.
        copiesByIdentity.put(value, copy(value, property.type(), property));
      } else if (defaultValue != null) {
        Object filled = requireNonNull(copy(defaultValue, property.type(), property));
        if (field != null && field.getType().isInstance(filled)) {
          copiesByField.put(field, filled);
        } else if (property.setter() != null) {
          setterCalls.put(property.setter(), filled);
        } else if (property.defaultToFill().source() != PropertyDefault.Source.INSTANCE) {
          throw property.error("it has a default, but no field or setter of its name. Add one.");
        }
      }
    }
    state.replaceAll((field, held) -> copiesByIdentity.getOrDefault(held, held));
    state.putAll(copiesByField);
    Object copy = type.raw().isRecord() ? record(type.raw(), state) : object(bean, type, state);
    for (var call : setterCalls.entrySet()) {
      Reflection.open(call.getKey()).invoke(copy, call.getValue());
    }
    return copy;
  }

  private static Object record(Class<?> type, Map<Field, @Nullable Object> state)
      throws ReflectiveOperationException {
    List<@Nullable Object> components = new ArrayList<>();
    for (var component : type.getRecordComponents()) {
      components.add(state.get(type.getDeclaredField(component.getName())));
    }
    return Reflection.canonicalConstructor(type).newInstance(components.toArray());
  }

  private static Object object(Object original, JsonType type, Map<Field, @Nullable Object> state)
      throws ReflectiveOperationException {
    Object copy = anyInstance(original, type);
    for (var entry : state.entrySet()) {
      Field field = entry.getKey();
      Object value = entry.getValue();
      boolean immutable = value instanceof String || field.getType().isPrimitive();
      if (!immutable || !Objects.equals(value, field.get(copy))) {
        field.set(copy, value);
      }
    }
    return copy;
  }

  // Any new instance will do, since all its fields are overwritten.
  private static Object anyInstance(Object original, JsonType type) {
    for (Constructor<?> constructor : fewestParametersFirst(type.raw())) {
      try {
        return Reflection.withZeros(constructor);
      } catch (ReflectiveOperationException rejectsZeros) {
        // Try the next constructor.
      }
    }
    return requireNonNull(type.read(MAPPER.write(original)));
  }

  private static List<Constructor<?>> fewestParametersFirst(Class<?> type) {
    return Arrays.stream(type.getDeclaredConstructors())
        .sorted(Comparator.comparingInt(Constructor::getParameterCount))
        .toList();
  }

  private Object container(Object container, JsonType declared, Object where)
      throws ReflectiveOperationException {
    if (container instanceof Map<?, ?> map) {
      @SuppressWarnings("unchecked")
      var copy = (Map<Object, @Nullable Object>) emptyLike(container);
      for (var entry : map.entrySet()) {
        copy.put(entry.getKey(), copy(entry.getValue(), declared.content(), where));
      }
      return asDeclared(declared, copy);
    }
    List<@Nullable Object> items = Reflection.items(container);
    for (int i = 0; i < items.size(); i++) {
      items.set(i, copy(items.get(i), declared.content(), where));
    }
    if (container instanceof Collection) {
      @SuppressWarnings("unchecked")
      var copy = (Collection<@Nullable Object>) emptyLike(container);
      copy.addAll(items);
      return asDeclared(declared, copy);
    }
    Object array = Array.newInstance(container.getClass().getComponentType(), items.size());
    for (int i = 0; i < items.size(); i++) {
      Array.set(array, i, items.get(i));
    }
    return array;
  }

  private static Object asDeclared(JsonType declared, Object copy) {
    return declared.raw().isInstance(copy) ? copy : requireNonNull(declared.read(copy));
  }

  private static Object emptyLike(Object container) throws ReflectiveOperationException {
    if (container instanceof SortedMap<?, ?> sorted) {
      return new TreeMap<>(sorted.comparator());
    }
    if (container instanceof SortedSet<?> sorted) {
      return new TreeSet<>(sorted.comparator());
    }
    if (container instanceof EnumMap<?, ?> || container instanceof EnumSet<?>) {
      // These cannot be made without their enum class. The clone's entries are overwritten.
      return container instanceof EnumMap<?, ?> map
          ? map.clone()
          : ((EnumSet<?>) container).clone();
    }
    for (Constructor<?> constructor : container.getClass().getConstructors()) {
      if (constructor.getParameterCount() == 0 && constructor.trySetAccessible()) {
        return constructor.newInstance();
      }
    }
    if (container instanceof Map) {
      return new LinkedHashMap<>();
    }
    return container instanceof Set ? new LinkedHashSet<>() : new ArrayList<>();
  }
}

package dev.hygiene.fabric8.internal.beans;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.fabric8.kubernetes.api.model.AnyType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Refuses an object that cannot become a tree, before anything recurses into it without bounds. */
public final class ObjectGraph {
  /** Jackson 3's own limit on nested objects and lists. */
  public static final int MAX_DEPTH = 500;

  private static final Set<Class<?>> OPTIONALS =
      Set.of(Optional.class, OptionalInt.class, OptionalLong.class, OptionalDouble.class);

  private final Set<Object> enclosing = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Mapper mapper;
  private final Consumer<JsonType> eachType;

  private ObjectGraph(Mapper mapper, Consumer<JsonType> eachType) {
    this.mapper = mapper;
    this.eachType = eachType;
  }

  /** Checks the object, and shows the caller the type of each value in it. */
  public static void check(Object root, Mapper mapper, Consumer<JsonType> eachType) {
    new ObjectGraph(mapper, eachType).visit(root, root.getClass().getName());
  }

  /** Refuses an {@code Optional}, naming the place where it stands. */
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

  // It would be written as {} whatever it holds.
  private static void refuseHidden(JsonType type) {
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

  private void visit(@Nullable Object held, Object where) {
    Object value = held instanceof AnyType any ? any.getValue() : held;
    if (value == null || value instanceof String) {
      return;
    }
    refuseOptional(value.getClass(), where);
    if (Jackson.isForeign(value.getClass())) {
      throw new IllegalArgumentException(
          where
              + ": it holds a node of another Jackson version than fabric8's."
              + " Use Map<String, Object>.");
    }
    JsonType type = mapper.type(value.getClass());
    eachType.accept(type);
    if (!type.isMap() && !type.isList() && !type.isBean()) {
      return;
    }
    if (!enclosing.add(value)) {
      throw new IllegalArgumentException(
          where
              + ": it leads back to an object that contains it. Break the cycle, or mark it @JsonIgnore.");
    }
    if (enclosing.size() > MAX_DEPTH) {
      throw tooDeep(where);
    }
    if (type.isBean()) {
      refuseHidden(type);
      for (Accessor property : type.accessors()) {
        visit(property.get(value), property);
      }
    } else {
      for (Object item : value instanceof Map<?, ?> map ? map.values() : Reflection.items(value)) {
        visit(item, where);
      }
    }
    enclosing.remove(value);
  }
}

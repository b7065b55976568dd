package dev.hygiene.fabric8.internal.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import dev.hygiene.core.internal.tree.Content;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Recognizes the model classes that fabric8 generates, and lists their properties. The JSON of such
 * a class follows from its fields alone, so it can be read without Jackson.
 */
final class GeneratedModels {
  private static final String UNKNOWN_FIELDS = "additionalProperties";

  /**
   * A field of a model.
   *
   * @param name null for the map of unknown fields, whose entries are written in its place
   */
  record Property(@Nullable String name, Field field, boolean omitsEmpty) {
    /** The value in a model; null if serialization leaves it out. */
    @Nullable Object get(Object model) {
      try {
        Object value = field.get(model);
        return value == null || (omitsEmpty && isEmpty(value)) ? null : value;
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(field + " was made accessible", e);
      }
    }

    private static boolean isEmpty(Object container) {
      return container instanceof ArrayList<?> list
          ? list.isEmpty()
          : container instanceof HashMap<?, ?> map ? map.isEmpty() : Trees.isEmpty(container);
    }
  }

  /**
   * The properties of a class, with its unknown fields last.
   *
   * @param content those that are {@link Content}
   */
  @SuppressWarnings("ArrayRecordComponent") // Walking a list is slower, and nothing compares these.
  record Layout(Property[] all, Property[] content) {
    /** False for a class that is no generated model. */
    boolean exists() {
      return all.length > 0;
    }
  }

  private static final ClassValue<Layout> LAYOUTS =
      new ClassValue<>() {
        @Override
        protected Layout computeValue(Class<?> type) {
          Set<String> skipped =
              type == ObjectMeta.class ? Content.SERVER_METADATA : Content.TYPE_FIELDS;
          List<Property> all = propertiesOf(type);
          return new Layout(
              all.toArray(Property[]::new),
              all.stream()
                  .filter(property -> property.name() == null || !skipped.contains(property.name()))
                  .toArray(Property[]::new));
        }
      };

  /** The properties of ObjectMeta without {@link Content#SERVER_METADATA}. */
  static final Property[] METADATA_CONTENT = layoutOf(ObjectMeta.class).content();

  private GeneratedModels() {}

  static Layout layoutOf(Class<?> type) {
    return LAYOUTS.get(type);
  }

  /**
   * The value at a path of fields; null if there is none, or the path leads through anything but
   * generated models and maps.
   */
  static @Nullable Object valueAt(Object model, Path path) {
    if (path.size() == 0) {
      return model;
    }
    Object parent = valueAt(model, path.parent());
    if (parent == null || Trees.isMap(parent)) {
      return Trees.map(parent).get(path.name());
    }
    for (Property property : layoutOf(parent.getClass()).all()) {
      if (property.name() == null) {
        return Trees.map(property.get(parent)).get(path.name());
      }
      if (property.name().equals(path.name())) {
        return property.get(parent);
      }
    }
    return null;
  }

  private static List<Property> propertiesOf(Class<?> type) {

    JsonPropertyOrder order = type.getAnnotation(JsonPropertyOrder.class);
    if (!type.getName().startsWith("io.fabric8.")
        || type.getSuperclass() != Object.class
        || order == null
        || inclusion(type) != JsonInclude.Include.NON_NULL
        || hasOwnFormat(type)
        || Arrays.stream(type.getInterfaces()).anyMatch(GeneratedModels::hasOwnFormat)) {
      return List.of();
    }
    List<Property> properties = new ArrayList<>();
    for (Field field : type.getDeclaredFields()) {
      if (Modifier.isStatic(field.getModifiers())) {
        continue;
      }
      JsonProperty json = field.getAnnotation(JsonProperty.class);
      boolean container = field.getType() == List.class || field.getType() == Map.class;
      boolean omitsEmpty = container && inclusion(field) == JsonInclude.Include.NON_EMPTY;
      if ((json == null && !field.getName().equals(UNKNOWN_FIELDS))
          || (inclusion(field) != null && !omitsEmpty)
          || hasOwnFormat(field)
          || !field.trySetAccessible()) {
        return List.of();
      }
      properties.add(
          new Property(json == null ? null : json.value(), field, omitsEmpty || json == null));
    }
    if (properties.stream().allMatch(property -> property.name() != null)) {
      return List.of();
    }
    // Unknown fields come last, so that one with the name of a declared field replaces it, as in
    // fabric8's serialization.
    List<String> names = Arrays.asList(order.value());
    properties.sort(
        Comparator.comparingInt(
            property -> property.name() == null ? names.size() : names.indexOf(property.name())));
    return properties;
  }

  private static JsonInclude.@Nullable Include inclusion(AnnotatedElement element) {
    JsonInclude include = element.getAnnotation(JsonInclude.class);
    return include == null ? null : include.value();
  }

  // Annotations are matched by name, because Jackson 2 and 3 keep JsonSerialize in different
  // packages.
  private static boolean hasOwnFormat(AnnotatedElement element) {
    return Arrays.stream(element.getAnnotations())
        .map(found -> found.annotationType().getSimpleName())
        .anyMatch(Set.of("JsonSerialize", "JsonUnwrapped", "JsonTypeInfo")::contains);
  }
}

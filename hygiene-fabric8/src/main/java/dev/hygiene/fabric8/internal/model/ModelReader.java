package dev.hygiene.fabric8.internal.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the tree of one of fabric8's models straight from its fields, which is several times as
 * fast as serialising it. That is sound only because these classes are generated from one template,
 * so it declines whatever holds anything else and leaves that to the serialization.
 */
public final class ModelReader {
  /** Far below the limits on size and depth, which the serialization enforces. */
  private static final int MAX_DEPTH = 64;

  private static final int MAX_CHARACTERS = 1 << 20;
  private static final int CHARACTERS_PER_VALUE = 16;
  private static final String UNKNOWN_FIELDS = "additionalProperties";

  /** A field of a model. The one that holds its unknown fields has no name. */
  private record Property(@Nullable String name, Field field, boolean omitsEmpty) {}

  private static final Property[] NONE = {};

  /** Empty for a class that is not of the template. */
  private static final ClassValue<Property[]> PROPERTIES =
      new ClassValue<>() {
        @Override
        protected Property[] computeValue(Class<?> type) {
          return propertiesOf(type).toArray(Property[]::new);
        }
      };

  private final KubernetesSerialization serialization;

  /** How many more characters may be read; negative once the object is declined. */
  private long room = MAX_CHARACTERS;

  private boolean sawEmptyText;

  /** A reader for one value. */
  public ModelReader(KubernetesSerialization serialization) {
    this.serialization = serialization;
  }

  /** The tree that the serialization would give, sharing nothing mutable; null if declined. */
  public @Nullable Object read(Object model) {
    Object tree = value(model, 0);
    return room < 0 ? null : tree;
  }

  boolean sawEmptyText() {
    return sawEmptyText;
  }

  /** Whether the class is of the template. */
  static boolean isGenerated(Class<?> type) {
    return PROPERTIES.get(type).length > 0;
  }

  private @Nullable Object value(@Nullable Object value, int depth) {
    room -= CHARACTERS_PER_VALUE;
    if (value instanceof String text) {
      room -= text.length();
      sawEmptyText |= text.isEmpty();
      return text;
    }
    if (value instanceof Integer || value instanceof Long || value instanceof Boolean) {
      return value;
    }
    if (value == null || room < 0 || depth > MAX_DEPTH) {
      return decline();
    }
    if (value instanceof HashMap) {
      return entries(value, new LinkedHashMap<>(), depth + 1);
    }
    Property[] properties = value instanceof ArrayList ? NONE : PROPERTIES.get(value.getClass());
    if (properties.length > 0) {
      return model(value, properties, depth + 1);
    }
    if (Trees.isList(value)) {
      List<Object> items = Trees.list(value);
      List<@Nullable Object> copy = new ArrayList<>(Math.min(items.size(), MAX_DEPTH));
      for (Iterator<Object> each = items.iterator(); room >= 0 && each.hasNext(); ) {
        copy.add(value(each.next(), depth + 1));
      }
      return copy;
    }
    if (Trees.isMap(value)) {
      return entries(value, new LinkedHashMap<>(), depth + 1);
    }
    if (value instanceof IntOrString either) {
      return value(either.getValue(), depth + 1);
    }
    boolean leaf =
        value instanceof Quantity || value instanceof io.fabric8.kubernetes.api.model.Duration;
    return leaf ? value(serialization.convertValue(value, Object.class), depth + 1) : decline();
  }

  private Object model(Object model, Property[] properties, int depth) {
    Map<String, @Nullable Object> tree = new LinkedHashMap<>(4);
    for (Property property : properties) {
      Object value = get(property.field(), model);
      if (value == null || (property.omitsEmpty() && Trees.isEmpty(value))) {
        continue;
      }
      if (property.name() == null) {
        entries(value, tree, depth);
      } else {
        tree.put(property.name(), value(value, depth));
      }
    }
    return tree;
  }

  private Object entries(Object map, Map<String, @Nullable Object> tree, int depth) {
    for (var entry : ((Map<?, ?>) map).entrySet()) {
      if (room < 0 || !(entry.getKey() instanceof String key)) {
        decline();
        break;
      }
      room -= key.length();
      tree.put(key, value(entry.getValue(), depth));
    }
    return tree;
  }

  private @Nullable Object decline() {
    room = -1;
    return null;
  }

  private static List<Property> propertiesOf(Class<?> type) {
    JsonPropertyOrder order = type.getAnnotation(JsonPropertyOrder.class);
    if (!type.getName().startsWith("io.fabric8.")
        || type.getSuperclass() != Object.class
        || order == null
        || inclusion(type) != JsonInclude.Include.NON_NULL
        || hasOwnFormat(type)
        || Arrays.stream(type.getInterfaces()).anyMatch(ModelReader::hasOwnFormat)) {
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
    // An unknown field of a known one's name replaces it, so the unknown ones come last.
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

  // By name, because Jackson 2 and 3 keep one of these annotations in different packages.
  private static boolean hasOwnFormat(AnnotatedElement element) {
    return Arrays.stream(element.getAnnotations())
        .map(found -> found.annotationType().getSimpleName())
        .anyMatch(Set.of("JsonSerialize", "JsonUnwrapped", "JsonTypeInfo")::contains);
  }

  private static @Nullable Object get(Field field, Object model) {
    try {
      return field.get(model);
    } catch (IllegalAccessException e) {
      throw new LinkageError("cannot read " + field, e);
    }
  }
}

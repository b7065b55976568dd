package dev.hygiene.fabric8.internal.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import dev.hygiene.core.internal.tree.FlatTree;
import dev.hygiene.core.internal.tree.FlatTree.Mark;
import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.api.model.Duration;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.ObjectMeta;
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

  /** Empty for a class that is not of the template. */
  private static final ClassValue<Property[]> PROPERTIES =
      new ClassValue<>() {
        @Override
        protected Property[] computeValue(Class<?> type) {
          return propertiesOf(type).toArray(Property[]::new);
        }
      };

  /** The same, less what names an object and what the server keeps about it. */
  private static final ClassValue<Property[]> CONTENT =
      new ClassValue<>() {
        @Override
        protected Property[] computeValue(Class<?> type) {
          Set<String> names =
              type == ObjectMeta.class ? Models.NOT_CONTENT : Set.of("apiVersion", "kind");
          return Arrays.stream(PROPERTIES.get(type))
              .filter(property -> property.name() == null || !names.contains(property.name()))
              .toArray(Property[]::new);
        }
      };

  private final KubernetesSerialization serialization;
  private final FlatTree tree = new FlatTree();

  /** How many more characters may be read; negative once the object is declined. */
  private long room = MAX_CHARACTERS;

  private ModelReader(KubernetesSerialization serialization) {
    this.serialization = serialization;
  }

  /** The tree that the serialization would give; null if declined. */
  public static @Nullable FlatTree read(Object model, KubernetesSerialization serialization) {
    ModelReader reader = new ModelReader(serialization);
    reader.value(model, 0);
    return reader.room < 0 ? null : reader.tree;
  }

  /** The same for the content of a Kubernetes object. */
  static @Nullable FlatTree readContent(HasMetadata object, KubernetesSerialization serialization) {
    ModelReader reader = new ModelReader(serialization);
    Map<String, Object> parts = CustomResources.partsOf(object);
    if (parts == null) {
      reader.content(object, 0);
    } else {
      reader.customResource(object.getMetadata(), parts);
    }
    return reader.room < 0 ? null : reader.tree;
  }

  /** Whether the class is of the template. */
  static boolean isGenerated(Class<?> type) {
    return PROPERTIES.get(type).length > 0;
  }

  private void value(@Nullable Object value, int depth) {
    room -= CHARACTERS_PER_VALUE;
    if (value instanceof String text) {
      text(text);
    } else if (value instanceof Integer || value instanceof Long || value instanceof Boolean) {
      tree.add(value);
    } else if (value == null || room < 0 || depth > MAX_DEPTH) {
      decline();
    } else if (value instanceof HashMap) {
      map(value, depth + 1);
    } else if (value instanceof ArrayList<?> items) {
      list(items, depth + 1);
    } else {
      other(value, depth + 1);
    }
  }

  private void other(Object value, int depth) {
    Property[] properties = PROPERTIES.get(value.getClass());
    if (properties.length > 0) {
      model(value, properties, depth);
    } else if (value instanceof List<?> items) {
      list(items, depth);
    } else if (value instanceof Map) {
      map(value, depth);
    } else if (value instanceof IntOrString either) {
      value(either.getValue(), depth);
    } else if (value instanceof Quantity || value instanceof Duration) {
      value(serialization.convertValue(value, Object.class), depth);
    } else {
      decline();
    }
  }

  private void customResource(ObjectMeta metadata, Map<String, Object> parts) {
    tree.add(Mark.MAP);
    tree.add("metadata");
    content(metadata, 1);
    try {
      if (Sizes.fits(parts, room)) {
        entries(serialization.convertValue(parts, Object.class), 1);
      } else {
        decline();
      }
    } catch (RuntimeException unwritable) {
      decline();
    }
    tree.add(Mark.END);
  }

  private void content(Object model, int depth) {
    Property[] properties = CONTENT.get(model.getClass());
    if (properties.length == 0) {
      decline();
    } else {
      model(model, properties, depth);
    }
  }

  private void model(Object model, Property[] properties, int depth) {
    tree.add(Mark.MAP);
    for (Property property : properties) {
      Object value = get(property.field(), model);
      if (value == null || (property.omitsEmpty() && Trees.isEmpty(value))) {
        continue;
      }
      if (property.name() == null) {
        entries(value, depth);
      } else {
        tree.add(property.name());
        if (depth == 0 && property.name().equals("metadata")) {
          content(value, 1);
        } else {
          value(value, depth);
        }
      }
    }
    tree.add(Mark.END);
  }

  private void list(List<?> items, int depth) {
    tree.add(Mark.LIST);
    for (Iterator<?> each = items.iterator(); room >= 0 && each.hasNext(); ) {
      value(each.next(), depth);
    }
    tree.add(Mark.END);
  }

  private void map(Object map, int depth) {
    tree.add(Mark.MAP);
    entries(map, depth);
    tree.add(Mark.END);
  }

  private void entries(Object map, int depth) {
    for (var entry : ((Map<?, ?>) map).entrySet()) {
      if (room < 0 || !(entry.getKey() instanceof String key)) {
        decline();
        return;
      }
      text(key);
      value(entry.getValue(), depth);
    }
  }

  private void text(String text) {
    room -= text.length();
    tree.add(text);
  }

  private void decline() {
    room = -1;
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

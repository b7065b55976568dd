package dev.hygiene.fabric8.internal.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import dev.hygiene.fabric8.internal.beans.PlainProperty;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Knows the template from which fabric8 generates its models. Their fields say all that their
 * serialization does, so Jackson need not be asked.
 */
final class GeneratedModels {
  private static final String UNKNOWN_FIELDS = "additionalProperties";

  private GeneratedModels() {}

  /** The properties of a class; empty unless it is of the template. */
  static List<PlainProperty> propertiesOf(Class<?> type) {

    JsonPropertyOrder order = type.getAnnotation(JsonPropertyOrder.class);
    if (!type.getName().startsWith("io.fabric8.")
        || type.getSuperclass() != Object.class
        || order == null
        || inclusion(type) != JsonInclude.Include.NON_NULL
        || hasOwnFormat(type)
        || Arrays.stream(type.getInterfaces()).anyMatch(GeneratedModels::hasOwnFormat)) {
      return List.of();
    }
    List<PlainProperty> properties = new ArrayList<>();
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
          new PlainProperty(json == null ? null : json.value(), field, omitsEmpty || json == null));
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
}

package dev.hygiene.fabric8.internal.dto;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.lang.annotation.Annotation;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A Java type, with its type arguments, as Jackson sees it. */
final class JsonType {
  private static final ClassValue<JsonType> CLASSES =
      new ClassValue<>() {
        @Override
        protected JsonType computeValue(Class<?> type) {
          return new JsonType(Jackson.type(type));
        }
      };

  static final JsonType ANY = of(Object.class);

  private final Object type;
  private final Class<?> raw;
  private final Lazy<JsonType> content = new Lazy<>(this::findContent);
  private final Lazy<@Nullable List<DtoProperty>> properties = new Lazy<>(this::findProperties);
  private final Lazy<@Nullable Object> fresh = new Lazy<>(() -> Instances.fresh(raw()));
  private final Lazy<@Nullable JsonTypeInfo> typeInfo =
      new Lazy<>(() -> annotation(JsonTypeInfo.class));

  JsonType(Object type) {
    this.type = type;
    this.raw = (Class<?>) Jackson.ask(type, "getRawClass");
  }

  static JsonType of(Class<?> type) {
    return CLASSES.get(type);
  }

  /** The type of a value that stands where this type is declared. */
  JsonType actual(Object value) {
    return value.getClass() == raw ? this : of(value.getClass());
  }

  Class<?> raw() {
    return raw;
  }

  boolean isMap() {
    return Map.class.isAssignableFrom(raw);
  }

  /** Whether it is written as a JSON array. Arrays of bytes and characters are text. */
  boolean isList() {
    return Collection.class.isAssignableFrom(raw)
        || (raw.isArray() && raw != byte[].class && raw != char[].class);
  }

  /** Whether it is one of fabric8's own models, which have no defaults in Java. */
  boolean isModel() {
    return raw.getName().startsWith("io.fabric8.kubernetes.api.model.");
  }

  /** Whether it is written as an object with fixed properties. */
  boolean isBean() {
    return properties.get() != null;
  }

  /** The type of a list's items or a map's values. */
  JsonType content() {
    return content.get();
  }

  /** The properties that Jackson writes, in its order. */
  List<DtoProperty> properties() {
    return requireNonNullElse(properties.get(), List.of());
  }

  /** The properties by their keys in this type's JSON, those of unwrapped objects included. */
  Map<String, DtoProperty> propertiesByName() {
    Map<String, DtoProperty> named = new LinkedHashMap<>();
    for (DtoProperty property : properties()) {
      JsonUnwrapped unwrapped = property.unwrapped();
      if (unwrapped != null && property.type().raw() != raw) {
        property
            .type()
            .propertiesByName()
            .forEach(
                (name, inner) -> named.put(unwrapped.prefix() + name + unwrapped.suffix(), inner));
      } else if (!property.isCatchAll()) {
        named.put(property.name(), property);
      }
    }
    return named;
  }

  /** Whether values of this type are expected to be of other classes. */
  boolean isPolymorphic() {
    return isBean() && (typeInfo() != null || Modifier.isAbstract(raw.getModifiers()));
  }

  /** An instance in which nothing was set, if one can be made. It is shared: never change it. */
  @Nullable Object fresh() {
    return fresh.get();
  }

  /** How a value of this type names its subtype, if it does. */
  @Nullable JsonTypeInfo typeInfo() {
    return typeInfo.get();
  }

  /** The annotation on the class, or on its nearest supertype that has one. */
  <A extends Annotation> @Nullable A annotation(Class<A> annotation) {
    return lineage().stream()
        .map(each -> each.getDeclaredAnnotation(annotation))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** The class and all its supertypes, nearest first. */
  List<Class<?>> lineage() {
    List<Class<?>> all = new ArrayList<>(List.of(raw));
    for (int i = 0; i < all.size(); i++) {
      Class<?> parent = all.get(i).getSuperclass();
      if (parent != null) {
        all.add(parent);
      }
      Collections.addAll(all, all.get(i).getInterfaces());
    }
    return all;
  }

  /** Reads a tree as this type. */
  @Nullable Object read(@Nullable Object tree) {
    return Jackson.read(tree, type);
  }

  private JsonType findContent() {
    return isMap() || isList() ? new JsonType(Jackson.ask(type, "getContentType")) : ANY;
  }

  private @Nullable List<DtoProperty> findProperties() {
    boolean scalar = raw.isPrimitive() || raw.isArray() || Enum.class.isAssignableFrom(raw);
    if (isMap() || isList() || scalar || raw.getName().startsWith("java.")) {
      return null;
    }
    try {
      List<Object> writers = Jackson.propertyWriters(type);
      return writers == null
          ? null
          : writers.stream().flatMap(writer -> DtoProperty.of(this, writer).stream()).toList();
    } catch (Jackson.Failure e) {
      throw new IllegalArgumentException(
          raw.getName()
              + ": Jackson cannot write this class ("
              + e.getMessage()
              + "). Pass an instance to KubernetesSerialization.asJson to see why.");
    }
  }
}

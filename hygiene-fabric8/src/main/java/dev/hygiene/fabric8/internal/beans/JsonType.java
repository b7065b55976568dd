package dev.hygiene.fabric8.internal.beans;

import static dev.hygiene.fabric8.internal.beans.Beans.MAPPER;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.lang.annotation.Annotation;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A Java type, with its type arguments, as Jackson sees it. It wraps a {@code JavaType}. */
public final class JsonType {
  private final Object type;
  private final Class<?> raw;
  private final boolean map;
  private final boolean list;
  private final boolean ofOtherJackson;
  private final Memoized<JsonType> content = new Memoized<>(this::findContent);
  private final Memoized<@Nullable List<Accessor>> accessors = new Memoized<>(this::findAccessors);
  private final Memoized<@Nullable JsonTypeInfo> typeInfo =
      new Memoized<>(() -> annotation(JsonTypeInfo.class));

  private JsonType(Object type, Class<?> raw) {
    this.type = type;
    this.raw = raw;
    this.map = Map.class.isAssignableFrom(raw);
    this.list =
        Collection.class.isAssignableFrom(raw)
            || (raw.isArray() && raw != byte[].class && raw != char[].class);
    this.ofOtherJackson = Jackson.isOfOtherVersion(raw);
  }

  static JsonType of(Object javaType) {
    return new JsonType(javaType, (Class<?>) Jackson.ask(javaType, "getRawClass"));
  }

  /** The runtime type of a value that is held where this type is declared. */
  public JsonType actual(Object value) {
    return value.getClass() == raw ? this : MAPPER.type(value.getClass());
  }

  /** The class, without type arguments. */
  public Class<?> raw() {
    return raw;
  }

  /** Whether it is a {@link Map}. */
  public boolean isMap() {
    return map;
  }

  /** Whether it is written as a JSON array. Arrays of bytes and characters are text. */
  public boolean isList() {
    return list;
  }

  /** Whether it is a class of the Jackson major version that fabric8 does not use. */
  boolean isOfOtherJackson() {
    return ofOtherJackson;
  }

  /** Whether it is written as an object with fixed properties. */
  public boolean isBean() {
    return accessors.get() != null;
  }

  /** The type of a list's items or a map's values. */
  public JsonType content() {
    return content.get();
  }

  /** The properties that Jackson writes, in its order. */
  public List<Accessor> accessors() {
    return requireNonNullElse(accessors.get(), List.of());
  }

  /** The {@code @JsonTypeInfo} on the class or a supertype; null if there is none. */
  public @Nullable JsonTypeInfo typeInfo() {
    return typeInfo.get();
  }

  /** The annotation on the class, or on its nearest supertype that has one. */
  <A extends Annotation> @Nullable A annotation(Class<A> annotation) {
    return Reflection.withSupertypes(raw).stream()
        .map(each -> each.getDeclaredAnnotation(annotation))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** Reads a tree as this type. */
  public @Nullable Object read(@Nullable Object tree) {
    return MAPPER.read(tree, type);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JsonType that && type.equals(that.type);
  }

  @Override
  public int hashCode() {
    return type.hashCode();
  }

  private JsonType findContent() {
    return isMap() || isList()
        ? of(Jackson.ask(type, "getContentType"))
        : MAPPER.type(Object.class);
  }

  private @Nullable List<Accessor> findAccessors() {
    boolean scalar = raw.isPrimitive() || raw.isArray() || Enum.class.isAssignableFrom(raw);
    if (isMap() || isList() || scalar || raw.getName().startsWith("java.")) {
      return null;
    }
    try {
      List<Object> writers = MAPPER.propertyWriters(type);
      if (writers != null) {
        UnregisteredClassException.check(raw);
      }
      return writers == null
          ? null
          : writers.stream().flatMap(writer -> Accessor.of(this, writer).stream()).toList();
    } catch (JacksonFailure e) {
      throw new IllegalArgumentException(
          raw.getName()
              + ": Jackson cannot write this class ("
              + e.getMessage()
              + "). Pass an instance to KubernetesSerialization.asJson to see why.");
    }
  }
}

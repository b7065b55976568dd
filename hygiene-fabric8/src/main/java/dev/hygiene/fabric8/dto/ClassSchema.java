package dev.hygiene.fabric8.dto;

import static dev.hygiene.fabric8.internal.beans.Beans.MAPPER;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.beans.BeanProperty;
import dev.hygiene.fabric8.internal.beans.Beans;
import dev.hygiene.fabric8.internal.beans.JacksonFailure;
import dev.hygiene.fabric8.internal.beans.JsonType;
import dev.hygiene.fabric8.internal.beans.JsonValues;
import dev.hygiene.fabric8.internal.beans.PropertyDefault;
import dev.hygiene.fabric8.internal.document.TreeWriter;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Quantity;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Describes the JSON that a class, or one of its properties, can be written as, in the terms of a
 * CRD's schema.
 */
final class ClassSchema {
  private static final Map<Class<?>, Set<String>> TYPES = new LinkedHashMap<>();

  static {
    types(Set.of("boolean"), boolean.class, Boolean.class);
    types(
        Set.of("integer"),
        int.class,
        Integer.class,
        long.class,
        Long.class,
        short.class,
        Short.class,
        BigInteger.class);
    types(Set.of("number"), double.class, Double.class, float.class, Float.class, BigDecimal.class);
    types(
        Set.of("string"),
        String.class,
        byte[].class,
        UUID.class,
        Quantity.class,
        Instant.class,
        Duration.class,
        ZonedDateTime.class,
        OffsetDateTime.class);
    types(Set.of("integer", "string"), IntOrString.class);
  }

  private final JsonType type;
  private final @Nullable BeanProperty property;
  private final @Nullable String discriminator;

  private ClassSchema(
      JsonType type, @Nullable BeanProperty property, @Nullable String discriminator) {
    this.type = type;
    this.property = property;
    this.discriminator = discriminator;
  }

  /** What instances of the class are written as. */
  static ClassSchema of(Class<?> type) {
    return new ClassSchema(MAPPER.type(type), null, null);
  }

  /** The JSON types, by their names in a schema; none if they are unknown. */
  Set<String> types() {
    if (hasCustomJson()) {
      return Set.of();
    }
    if (type.isList()) {
      return Set.of("array");
    }
    if (type.isMap() || type.isBean()) {
      return Set.of("object");
    }
    boolean textual =
        !constants().isEmpty() && constants().stream().allMatch(String.class::isInstance);
    return textual ? Set.of("string") : TYPES.getOrDefault(type.raw(), Set.of());
  }

  /** An enum's constants as JSON; none for any other type. */
  List<Object> constants() {
    return hasCustomJson() || !type.raw().isEnum()
        ? List.of()
        : Trees.list(MAPPER.write(type.raw().getEnumConstants()));
  }

  /** A list's items or a map's values; null for any other type. */
  @Nullable ClassSchema content() {
    return !hasCustomJson() && (type.isList() || type.isMap())
        ? new ClassSchema(type.content(), null, null)
        : null;
  }

  /** The concrete classes that a value can have: the type itself and its declared subtypes. */
  List<ClassSchema> variants() {
    if (hasCustomJson() || !type.isBean()) {
      return List.of();
    }
    Set<Class<?>> classes = new LinkedHashSet<>();
    collectSubtypes(type.raw(), classes);
    return classes.stream()
        .filter(each -> !Modifier.isAbstract(each.getModifiers()))
        .map(
            each ->
                new ClassSchema(
                    each == type.raw() ? type : MAPPER.type(each),
                    null,
                    Beans.discriminator(type.typeInfo())))
        .toList();
  }

  /** An object's fields by name. */
  Map<String, ClassSchema> fields() {
    Map<String, ClassSchema> fields = new LinkedHashMap<>();
    if (discriminator != null) {
      fields.put(discriminator, of(String.class));
    }
    Beans.propertiesByName(type)
        .forEach((name, each) -> fields.put(name, new ClassSchema(each.type(), each, null)));
    // A custom resource without a spec or a status declares it as Void.
    fields.values().removeIf(field -> field.type.raw() == Void.class);
    return fields;
  }

  /** Whether the class keeps the fields that it does not know, with {@code @JsonAnyGetter}. */
  boolean keepsUnknownFields() {
    return Beans.properties(type).stream().anyMatch(BeanProperty::holdsUnknownFields);
  }

  /** A property's default as JSON; null if it has none. */
  @Nullable Object defaultTree() {
    return property == null || property.isConstant() ? null : property.defaultJson();
  }

  /**
   * Whether this tree equals the property's default, after nested defaults are filled in and with
   * quantities compared by amount.
   */
  boolean defaultsTo(Object tree) {
    try {
      return JsonValues.same(
          comparable(type.read(tree)), comparable(requireNonNull(property).defaultValue().value()));
    } catch (JacksonFailure anotherType) {
      return false;
    }
  }

  /** Whether the property has a {@code @Default} that the CRD should have too. */
  boolean expectsCrdDefault() {
    return property != null && property.defaultValue().source() == PropertyDefault.Source.CRD;
  }

  /** Whether the serializer leaves the property out when it is at its default. */
  boolean isOmittedAtDefault() {
    return property != null
        && !property.isRequired()
        && !property.name().equals(Beans.discriminator(property.owner().typeInfo()));
  }

  private boolean hasCustomJson() {
    JsonTypeInfo info = type.typeInfo();
    boolean wrapped = info != null && info.include().name().startsWith("WRAPPER");
    return wrapped || (property != null && property.hasOwnFormat());
  }

  private static @Nullable Object comparable(@Nullable Object value) {
    if (value instanceof Quantity quantity) {
      return quantity.getNumericalAmount();
    }
    return value == null ? null : TreeWriter.withoutDefaults(value);
  }

  private static void collectSubtypes(Class<?> type, Set<Class<?>> found) {
    if (!found.add(type)) {
      return;
    }
    JsonSubTypes listed = type.getDeclaredAnnotation(JsonSubTypes.class);
    if (listed != null) {
      Arrays.stream(listed.value()).forEach(each -> collectSubtypes(each.value(), found));
    } else if (type.isSealed()) {
      Arrays.stream(type.getPermittedSubclasses()).forEach(each -> collectSubtypes(each, found));
    }
  }

  private static void types(Set<String> names, Class<?>... classes) {
    Arrays.stream(classes).forEach(each -> TYPES.put(each, names));
  }
}

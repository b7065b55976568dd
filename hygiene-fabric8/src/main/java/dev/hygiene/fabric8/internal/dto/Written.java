package dev.hygiene.fabric8.internal.dto;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.hygiene.core.internal.tree.Trees;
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

/** The JSON that a class, or one of its properties, can be written as. */
public final class Written {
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
  private final @Nullable DtoProperty property;
  private final @Nullable String discriminator;

  private Written(JsonType type, @Nullable DtoProperty property, @Nullable String discriminator) {
    this.type = type;
    this.property = property;
    this.discriminator = discriminator;
  }

  /** What instances of the class are written as. */
  public static Written of(Class<?> type) {
    return new Written(JsonType.of(type), null, null);
  }

  /** A fabric8 model as a tree. */
  public static @Nullable Object tree(@Nullable Object model) {
    return Jackson.write(model);
  }

  /** Whether two trees are the same JSON. */
  public static boolean same(@Nullable Object one, @Nullable Object other) {
    return TreeOrder.same(one, other);
  }

  /** The JSON types, by their names in a schema; none if they are unknown. */
  public Set<String> types() {
    if (isOpaque()) {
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
  public List<Object> constants() {
    return isOpaque() || !type.raw().isEnum()
        ? List.of()
        : Trees.list(Jackson.write(type.raw().getEnumConstants()));
  }

  /** A list's items or a map's values; null for any other type. */
  public @Nullable Written content() {
    return !isOpaque() && (type.isList() || type.isMap())
        ? new Written(type.content(), null, null)
        : null;
  }

  /** The classes of object that can stand here: the type itself and its declared subtypes. */
  public List<Written> variants() {
    if (isOpaque() || !type.isBean()) {
      return List.of();
    }
    Set<Class<?>> classes = new LinkedHashSet<>();
    collectSubtypes(type.raw(), classes);
    return classes.stream()
        .filter(each -> !Modifier.isAbstract(each.getModifiers()))
        .map(
            each ->
                new Written(
                    each == type.raw() ? type : JsonType.of(each),
                    null,
                    Nodes.discriminator(type.typeInfo())))
        .toList();
  }

  /** An object's fields by name. */
  public Map<String, Written> fields() {
    Map<String, Written> fields = new LinkedHashMap<>();
    if (discriminator != null) {
      fields.put(discriminator, of(String.class));
    }
    type.propertiesByName()
        .forEach((name, each) -> fields.put(name, new Written(each.type(), each, null)));
    // A custom resource without a spec or a status declares it as Void.
    fields.values().removeIf(field -> field.type.raw() == Void.class);
    return fields;
  }

  /** Whether an object also carries fields that its class does not know. */
  public boolean isOpen() {
    return type.properties().stream().anyMatch(DtoProperty::isCatchAll);
  }

  /** A property's default as JSON; null if it has none. */
  public @Nullable Object defaultTree() {
    return property == null || property.isConstant()
        ? null
        : Jackson.write(property.defaultValue().value());
  }

  /** Whether a property's default means the same as this tree. */
  public boolean defaultsTo(Object tree) {
    try {
      return same(
          effective(type.read(tree)), effective(requireNonNull(property).defaultValue().value()));
    } catch (Jackson.Failure anotherType) {
      return false;
    }
  }

  /** Whether the class counts on the server to fill in a property's default. */
  public boolean expectsCrdDefault() {
    return property != null && property.defaultValue().source() == PropertyDefault.Source.CRD;
  }

  /** Whether the serializer leaves the property out when it is at its default. */
  public boolean isOmittedAtDefault() {
    return property != null
        && !property.isRequired()
        && !property.name().equals(Nodes.discriminator(property.owner().typeInfo()));
  }

  private boolean isOpaque() {
    JsonTypeInfo info = type.typeInfo();
    boolean wrapped = info != null && info.include().name().startsWith("WRAPPER");
    return wrapped || (property != null && property.hasOwnFormat());
  }

  private static @Nullable Object effective(@Nullable Object value) {
    if (value instanceof Quantity quantity) {
      return quantity.getNumericalAmount();
    }
    return value == null ? null : Documents.minimal(value);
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

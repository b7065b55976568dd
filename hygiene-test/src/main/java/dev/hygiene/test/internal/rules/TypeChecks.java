package dev.hygiene.test.internal.rules;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonGetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.tngtech.archunit.core.domain.JavaClasses;
import dev.hygiene.core.internal.schema.JsonNames;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rules on API types. */
final class TypeChecks {
  private static final String WRITE_BACK_RISK =
      "so an omitted field cannot be told from one that is spelled out, and writing the object back"
          + " can change the user's document.";

  private TypeChecks() {}

  /** Primitives that users may omit. */
  static Stream<Violation> optionalPrimitives(JavaClasses classes) {
    SourceLocator locator = new SourceLocator();
    return new ApiTypes(classes)
        .userWrittenProperties()
        .filter(property -> property.isPrimitive() && !property.isRequired())
        .map(
            property ->
                violation(
                    locator,
                    property.declaringClass(),
                    property,
                    property.field() == null
                        ? "is a primitive that a getter computes, so writing the object back can add it to the user's document. Mark the getter @JsonIgnore."
                        : "is an optional primitive, "
                            + WRITE_BACK_RISK
                            + " Use the boxed type, or mark it @Required."));
  }

  /** Fields that have a value although the user omitted them. */
  static Stream<Violation> initialValues(JavaClasses classes) {
    EmptyInstances emptyInstances = new EmptyInstances();
    SourceLocator locator = new SourceLocator();
    return new ApiTypes(classes)
        .userWrittenProperties()
        .filter(property -> property.field() != null && !property.isCatchAllOrDiscriminator())
        // Required fields may have an initial value, except at the top level: the Java Operator SDK
        // adds its finalizer by applying a new instance, which sends them too.
        .filter(property -> property.isTopLevel() || !property.isRequired())
        .filter(emptyInstances::hasValue)
        .map(
            property ->
                violation(
                    locator,
                    property.owner(),
                    property,
                    property.isTopLevel()
                        ? "has a value in a new instance, from an initialiser or initSpec(), so applying one, as JOSDK does to add a finalizer, can overwrite what the user wrote. Leave it null."
                        : "has a value in a new instance, "
                            + WRITE_BACK_RISK
                            + " Leave it null, and give the default with @CodeDefault."));
  }

  /** Properties that opt out of fabric8's default, which omits nulls. */
  static Stream<Violation> serializedNulls(JavaClasses classes) {
    SourceLocator locator = new SourceLocator();
    ApiTypes types = new ApiTypes(classes);
    Set<Class<?>> inStatus =
        types
            .kinds()
            .flatMap(kind -> types.reachableFrom(kind, Property::isStatus).stream())
            .collect(Collectors.toSet());
    return types
        .properties()
        .filter(
            property ->
                !property.isPrimitive()
                    && !property.isCatchAllOrDiscriminator()
                    && includesNull(property))
        .map(
            property ->
                violation(
                    locator,
                    property.owner(),
                    property,
                    "is written as null when it is unset, which in a patch removes or resets the stored value. Use @JsonInclude(NON_NULL): its value is ALWAYS unless one is given."))
        // Every operator writes status, so a null in it is certain to be sent.
        .map(
            found ->
                found.harmfulIf(
                    property -> property.isStatus() || inStatus.contains(property.owner())));
  }

  /** Getters from which Jackson 2 and 3 derive different names. */
  static Stream<Violation> unstableNames(JavaClasses classes) {
    SourceLocator locator = new SourceLocator();
    return new ApiTypes(classes)
        .types()
        .flatMap(
            type ->
                Property.getters(type).stream()
                    .flatMap(getter -> unstableName(locator, type, getter).stream()));
  }

  private static Optional<Violation> unstableName(
      SourceLocator locator, Class<?> type, Method getter) {
    JsonNames names = JsonNames.of(getter.getName());
    List<Annotation> annotations =
        new ArrayList<>(Property.annotationsOf(type, getter.getName(), 0));
    if (!names.differ() || annotations.stream().anyMatch(TypeChecks::makesNameStable)) {
      return Optional.empty();
    }
    Optional<Field> field =
        ApiTypes.hierarchy(type).stream()
            .flatMap(level -> Stream.of(level.getDeclaredFields()))
            .filter(candidate -> candidate.getName().equals(names.jackson2()))
            .findFirst();
    if (field.filter(linked -> fieldKeepsNameStable(linked, names)).isPresent()) {
      return Optional.empty();
    }
    field.ifPresent(linked -> annotations.addAll(List.of(linked.getAnnotations())));
    Class<?> declaring = getter.getDeclaringClass();
    String text =
        "%s.%s() is %s, so an upgrade loses the stored field and moves restart hashes. Put @JsonProperty with the CRD's name on the getter and the setter."
            .formatted(declaring.getName(), getter.getName(), names.describe());
    return Optional.of(
        new Violation(text, List.of(declaring, type), locator.locate(getter), annotations, null));
  }

  private static boolean makesNameStable(Annotation annotation) {
    return (annotation instanceof JsonProperty property && !property.value().isEmpty())
        || (annotation instanceof JsonGetter getter && !getter.value().isEmpty())
        || (annotation instanceof JsonIgnore ignore && ignore.value())
        || annotation instanceof JsonAnyGetter;
  }

  // Whether the field makes both Jacksons produce the same property. Jackson 2 links the getter to
  // this field. Jackson 3 gives the same result if it sees only the field, or if @JsonProperty
  // gives the field the name that Jackson 3 derives from the getter.
  private static boolean fieldKeepsNameStable(Field field, JsonNames names) {
    JsonProperty property = field.getAnnotation(JsonProperty.class);
    return names.jackson3() == null
        ? property != null
            || Modifier.isPublic(field.getModifiers())
            || field.isAnnotationPresent(JsonIgnore.class)
        : property != null && property.value().equals(names.jackson3());
  }

  private static boolean includesNull(Property property) {
    return Stream.of(
            property.annotation(JsonInclude.class),
            ApiTypes.inherited(property.owner(), JsonInclude.class))
        .flatMap(Optional::stream)
        .map(JsonInclude::value)
        .filter(include -> include != JsonInclude.Include.USE_DEFAULTS)
        .limit(1)
        .anyMatch(JsonInclude.Include.ALWAYS::equals);
  }

  private static Violation violation(
      SourceLocator locator, Class<?> reportedClass, Property property, String text) {
    return new Violation(
        reportedClass.getName() + "." + property.name() + " " + text,
        List.of(reportedClass, property.declaringClass(), property.owner()),
        locator.locate(reportedClass, property),
        property.annotations(),
        property);
  }
}

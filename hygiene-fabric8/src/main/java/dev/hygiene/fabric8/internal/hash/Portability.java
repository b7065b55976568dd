package dev.hygiene.fabric8.internal.hash;

import static dev.hygiene.fabric8.internal.beans.Beans.MAPPER;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonGetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.hygiene.core.internal.schema.JsonNames;
import dev.hygiene.fabric8.internal.beans.Accessor;
import dev.hygiene.fabric8.internal.beans.JsonType;
import dev.hygiene.fabric8.internal.beans.ObjectGraph;
import dev.hygiene.fabric8.internal.beans.Reflection;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Refuses a class whose JSON differs between fabric8 7 and 8, because upgrading fabric8 would then
 * restart pods. For example, {@code getURL()} is written as {@code url} by one and as {@code URL}
 * by the other. The check uses plain reflection, because each Jackson ignores the other's
 * annotations.
 */
final class Portability {
  private static final List<String> VERSION_SPECIFIC_ANNOTATIONS =
      List.of(
          "JsonSerialize",
          "JsonNaming",
          "EnumNaming",
          "JsonAppend",
          "JsonTypeIdResolver",
          "JsonTypeResolver");

  private static final ClassValue<Boolean> CHECKED =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          check(MAPPER.type(type));
          return true;
        }
      };

  private Portability() {}

  static void require(JsonType type) {
    CHECKED.get(type.raw());
  }

  private static void check(JsonType type) {
    if (!isAuthorsClass(type.raw())) {
      return;
    }
    List<Class<?>> hierarchy =
        Reflection.withSupertypes(type.raw()).stream().filter(Portability::isAuthorsClass).toList();
    for (Class<?> each : hierarchy) {
      refuseAnnotations(each, each.getName());
      for (Field field : each.getDeclaredFields()) {
        refuseAnnotations(field, each.getName() + "." + field.getName());
      }
      for (Method method : each.getDeclaredMethods()) {
        refuseAnnotations(method, each.getName() + "." + method.getName() + "()");
      }
    }
    if (type.isBean()) {
      hierarchy.stream()
          .flatMap(each -> Arrays.stream(each.getDeclaredMethods()))
          .forEach(method -> refuseAmbiguousGetter(type, method));
    }
    for (Accessor property : type.accessors()) {
      ObjectGraph.refuseOptional(property.type().raw(), property);
    }
  }

  private static boolean isAuthorsClass(Class<?> type) {
    String name = type.getName();
    return Stream.of("java.", "io.fabric8.kubernetes.", "io.fabric8.openshift.")
            .noneMatch(name::startsWith)
        && !name.contains(".jackson.databind.");
  }

  private static void refuseAnnotations(AnnotatedElement element, String where) {
    for (Annotation direct : element.getDeclaredAnnotations()) {
      List<Annotation> bundle = new ArrayList<>(List.of(direct));
      Collections.addAll(bundle, direct.annotationType().getAnnotations());
      for (Annotation annotation : bundle) {
        if (annotation instanceof JsonUnwrapped unwrapped
            && !(unwrapped.prefix() + unwrapped.suffix()).isEmpty()) {
          throw new IllegalArgumentException(
              where
                  + ": fabric8 8 cannot write @JsonUnwrapped with a prefix or a suffix. Name the inner properties with @JsonProperty.");
        }
        if (VERSION_SPECIFIC_ANNOTATIONS.stream()
                .anyMatch(name -> Reflection.isDatabind(annotation, name))
            && !(element instanceof Class && hasNoArguments(annotation))) {
          throw new IllegalArgumentException(
              "%s: only one major version of fabric8 honours @%s, so the restart hash would change at an upgrade. Use @JsonProperty, @JsonValue or @JsonFormat instead, or hash a map."
                  .formatted(where, annotation.annotationType().getSimpleName()));
        }
      }
    }
  }

  // @JsonSerialize without arguments is the usual way to let Jackson write a class that has no
  // properties, and changes nothing else.
  private static boolean hasNoArguments(Annotation annotation) {
    return Arrays.stream(annotation.annotationType().getDeclaredMethods())
        .allMatch(
            element ->
                Objects.deepEquals(
                    element.getDefaultValue(), Reflection.element(annotation, element.getName())));
  }

  private static void refuseAmbiguousGetter(JsonType type, Method method) {
    JsonNames names = JsonNames.of(method.getName());
    if (!names.differ() || !looksLikeGetter(type, method)) {
      return;
    }
    List<Annotation> annotations = Reflection.annotations(type.raw(), method);
    boolean seen =
        Modifier.isPublic(method.getModifiers())
            || annotations.stream()
                .anyMatch(each -> each instanceof JsonProperty || each instanceof JsonGetter);
    if (seen && annotations.stream().noneMatch(Portability::makesNameUnambiguous)) {
      throw new IllegalArgumentException(
          "%s.%s(): its property is %s, so the restart hash would change at an upgrade. Put @JsonProperty(\"%s\") on the getter."
              .formatted(
                  type.raw().getName(), method.getName(), names.describe(), names.jackson2()));
    }
  }

  private static boolean looksLikeGetter(JsonType type, Method method) {
    Class<?> returned = method.getReturnType();
    boolean component =
        type.raw().isRecord()
            && Reflection.fields(type.raw()).stream()
                .anyMatch(field -> field.getName().equals(method.getName()));
    return !component
        && !Modifier.isStatic(method.getModifiers())
        && method.getParameterCount() == 0
        && (method.getName().startsWith("is")
            ? returned == boolean.class || returned == Boolean.class
            : returned != void.class);
  }

  private static boolean makesNameUnambiguous(Annotation annotation) {
    return (annotation instanceof JsonProperty property && !property.value().isEmpty())
        || (annotation instanceof JsonGetter getter && !getter.value().isEmpty())
        || (annotation instanceof JsonIgnore ignore && ignore.value())
        || annotation instanceof JsonAnyGetter
        || annotation instanceof JsonValue;
  }
}

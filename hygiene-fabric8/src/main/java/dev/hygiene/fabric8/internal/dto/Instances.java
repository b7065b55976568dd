package dev.hygiene.fabric8.internal.dto;

import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.lang.annotation.Annotation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes instances of the author's classes. The restart hash depends on what a fresh one holds, so
 * this is plain reflection, which no version of Jackson can change.
 */
final class Instances {
  private static final ClassValue<Boolean> TAKES_VALUES =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return builder(type) != null || creator(type) != null;
        }
      };

  private Instances() {}

  /** An instance as an empty document would give it, or null if the class does not allow one. */
  static @Nullable Object fresh(Class<?> type) {
    try {
      Class<?> builder = builder(type);
      if (builder != null) {
        return open(buildMethod(builder)).invoke(withZeros(builder.getDeclaredConstructor()));
      }
      Executable creator = creator(type);
      Object fresh = withZeros(creator == null ? type.getDeclaredConstructor() : creator);
      return type.isInstance(fresh) ? fresh : null;
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }

  /** Whether documents reach the class through a constructor, a factory or a builder. */
  static boolean takesValues(Class<?> type) {
    return TAKES_VALUES.get(type);
  }

  static Constructor<?> canonicalConstructor(Class<?> record) {
    try {
      return open(
          record.getDeclaredConstructor(
              Arrays.stream(record.getRecordComponents())
                  .map(RecordComponent::getType)
                  .toArray(Class<?>[]::new)));
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(record + " has no canonical constructor", e);
    }
  }

  /** The instance fields of a class and its superclasses, nearest first. */
  static List<Field> fields(Class<?> type) {
    return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
        .flatMap(each -> Arrays.stream(each.getDeclaredFields()))
        .filter(field -> !Modifier.isStatic(field.getModifiers()))
        .toList();
  }

  /** The zero of a primitive type, or null. */
  static @Nullable Object zero(Class<?> type) {
    return type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0) : null;
  }

  static <T extends AccessibleObject> T open(T member) {
    member.trySetAccessible();
    return member;
  }

  static Object withZeros(Executable creator) throws ReflectiveOperationException {
    Object[] zeros = Arrays.stream(creator.getParameterTypes()).map(Instances::zero).toArray();
    return open(creator) instanceof Constructor<?> constructor
        ? constructor.newInstance(zeros)
        : ((Method) creator).invoke(null, zeros);
  }

  private static @Nullable Executable creator(Class<?> type) {
    Stream<Executable> factories =
        Stream.<Executable>of(type.getDeclaredMethods())
            .filter(each -> Modifier.isStatic(each.getModifiers()))
            .filter(each -> each.isAnnotationPresent(JsonCreator.class));
    return Stream.concat(factories, Stream.of(type.getDeclaredConstructors()))
        .filter(Instances::namesItsParameters)
        .min(
            Comparator.comparing((Executable each) -> !each.isAnnotationPresent(JsonCreator.class))
                .thenComparing(Executable::toString))
        .orElseGet(() -> type.isRecord() ? canonicalConstructor(type) : null);
  }

  private static boolean namesItsParameters(Executable creator) {
    boolean listed =
        Arrays.stream(creator.getAnnotations())
            .anyMatch(
                each -> each.annotationType().getSimpleName().equals("ConstructorProperties"));
    boolean annotated =
        Arrays.stream(creator.getParameters())
            .allMatch(
                each ->
                    each.isAnnotationPresent(JsonProperty.class)
                        || each.isAnnotationPresent(JsonAnySetter.class));
    return creator.getParameterCount() > 0 && (listed || annotated);
  }

  private static @Nullable Class<?> builder(Class<?> type) {
    for (Annotation annotation : type.getAnnotations()) {
      if (Annotations.isDatabind(annotation, "JsonDeserialize")
          && Annotations.element(annotation, "builder") instanceof Class<?> builder
          && builder != Void.class) {
        return builder;
      }
    }
    return null;
  }

  private static Method buildMethod(Class<?> builder) throws NoSuchMethodException {
    String name = "build";
    for (Annotation annotation : builder.getAnnotations()) {
      if (Annotations.isDatabind(annotation, "JsonPOJOBuilder")) {
        name = (String) Annotations.element(annotation, "buildMethodName");
      }
    }
    try {
      return builder.getDeclaredMethod(name);
    } catch (NoSuchMethodException e) {
      return builder.getMethod(name);
    }
  }
}

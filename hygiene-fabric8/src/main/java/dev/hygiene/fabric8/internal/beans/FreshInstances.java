package dev.hygiene.fabric8.internal.beans;

import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.lang.annotation.Annotation;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the fresh instances from which a property's default is read if no annotation declares one.
 * It uses plain reflection, so that the result does not depend on the version of Jackson.
 */
final class FreshInstances {
  private static final ClassValue<Boolean> HAS_CREATOR =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return builder(type) != null || creator(type) != null;
        }
      };

  private FreshInstances() {}

  /** A new instance as Jackson would read it from {@code {}}; null if none can be made. */
  static @Nullable Object create(Class<?> type) {
    try {
      Class<?> builder = builder(type);
      if (builder != null) {
        return Reflection.open(buildMethod(builder))
            .invoke(Reflection.withZeros(builder.getDeclaredConstructor()));
      }
      Executable creator = creator(type);
      Object fresh =
          Reflection.withZeros(creator == null ? type.getDeclaredConstructor() : creator);
      return type.isInstance(fresh) ? fresh : null;
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }

  /**
   * Whether Jackson passes the class its values through a constructor, a factory method or a
   * builder, so that even a final field can be set.
   */
  static boolean hasCreator(Class<?> type) {
    return HAS_CREATOR.get(type);
  }

  private static @Nullable Executable creator(Class<?> type) {
    Stream<Executable> factories =
        Stream.<Executable>of(type.getDeclaredMethods())
            .filter(each -> Modifier.isStatic(each.getModifiers()))
            .filter(each -> each.isAnnotationPresent(JsonCreator.class));
    return Stream.concat(factories, Stream.of(type.getDeclaredConstructors()))
        .filter(FreshInstances::namesItsParameters)
        .min(
            Comparator.comparing((Executable each) -> !each.isAnnotationPresent(JsonCreator.class))
                .thenComparing(Executable::toString))
        .orElseGet(() -> type.isRecord() ? Reflection.canonicalConstructor(type) : null);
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
      if (Reflection.isDatabind(annotation, "JsonDeserialize")
          && Reflection.element(annotation, "builder") instanceof Class<?> builder
          && builder != Void.class) {
        return builder;
      }
    }
    return null;
  }

  private static Method buildMethod(Class<?> builder) throws NoSuchMethodException {
    String name = "build";
    for (Annotation annotation : builder.getAnnotations()) {
      if (Reflection.isDatabind(annotation, "JsonPOJOBuilder")) {
        name = (String) Reflection.element(annotation, "buildMethodName");
      }
    }
    try {
      return builder.getDeclaredMethod(name);
    } catch (NoSuchMethodException e) {
      return builder.getMethod(name);
    }
  }
}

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
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the fresh instances whose values are the defaults that a class does not declare. */
final class Instances {
  private static final ClassValue<Boolean> TAKES_VALUES =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return builder(type) != null || creator(type) != null;
        }
      };

  private static final ClassValue<Optional<Object>> FRESH =
      new ClassValue<>() {
        @Override
        protected Optional<Object> computeValue(Class<?> type) {
          return Optional.ofNullable(create(type));
        }
      };

  private Instances() {}

  /** An instance as an empty document would give it, or null. It is shared: never change it. */
  static @Nullable Object fresh(Class<?> type) {
    return FRESH.get(type).orElse(null);
  }

  private static @Nullable Object create(Class<?> type) {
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

  /** Whether documents reach the class through a constructor, a factory or a builder. */
  static boolean takesValues(Class<?> type) {
    return TAKES_VALUES.get(type);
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

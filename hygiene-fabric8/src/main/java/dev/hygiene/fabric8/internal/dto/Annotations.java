package dev.hygiene.fabric8.internal.dto;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds annotations, including those whose classes may be missing at run time. */
final class Annotations {
  static final String CODE_DEFAULT = "dev.hygiene.fabric8.dto.CodeDefault";
  static final String CRD_DEFAULT = "io.fabric8.generator.annotation.Default";
  static final String REQUIRED = "io.fabric8.generator.annotation.Required";

  /** Those that Jackson also collects from constructor parameters and annotation bundles. */
  static final List<Class<? extends Annotation>> JACKSON =
      List.of(
          JsonAlias.class,
          JsonAnyGetter.class,
          JsonInclude.class,
          JsonSubTypes.class,
          JsonTypeInfo.class,
          JsonUnwrapped.class);

  private Annotations() {}

  /**
   * The annotations on a property's members and on the getters that it overrides, nearest first.
   */
  static List<Annotation> on(
      JsonType owner, Member accessor, @Nullable Field field, @Nullable Method setter) {
    Stream<AnnotatedElement> getters =
        owner.lineage().stream()
            .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
            .filter(each -> accessor instanceof Method && each.getParameterCount() == 0)
            .filter(each -> each.getName().equals(accessor.getName()))
            .map(AnnotatedElement.class::cast);
    return Stream.concat(getters, Stream.of(field, setter).filter(Objects::nonNull))
        .flatMap(element -> Arrays.stream(element.getAnnotations()))
        .toList();
  }

  /** Whether it is from Jackson's databind, of either version, and has this simple name. */
  static boolean isDatabind(Annotation annotation, String simpleName) {
    return annotation.annotationType().getName().endsWith(".databind.annotation." + simpleName);
  }

  /** The value of one of an annotation's elements. */
  static Object element(Annotation annotation, String name) {
    try {
      return annotation.annotationType().getMethod(name).invoke(annotation);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(annotation.annotationType() + " has no " + name, e);
    }
  }
}

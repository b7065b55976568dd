package dev.hygiene.fabric8.internal.model;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes apart an author's class that adds nothing to {@link CustomResource}, so that only its spec
 * and status have to be serialised. Its metadata is often most of it.
 */
final class CustomResources {
  private static final ClassValue<Boolean> PLAIN =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return type.getSuperclass() == CustomResource.class
              && Stream.concat(Stream.of(type), Stream.of(type.getInterfaces()))
                  .allMatch(CustomResources::addsNothing);
        }
      };

  private CustomResources() {}

  /** The spec and the status by name, where they are set; null if the object may hold more. */
  static @Nullable Map<String, Object> partsOf(HasMetadata object) {
    if (!(object instanceof CustomResource<?, ?> resource) || !PLAIN.get(object.getClass())) {
      return null;
    }
    Map<String, Object> parts = new LinkedHashMap<>(4);
    if (resource.getSpec() != null) {
      parts.put("spec", resource.getSpec());
    }
    if (resource.getStatus() != null) {
      parts.put("status", resource.getStatus());
    }
    return parts;
  }

  private static boolean addsNothing(Class<?> type) {
    return type.getName().startsWith("io.fabric8.kubernetes.api.")
        || (!isAnnotated(type)
            && Stream.of(type.getInterfaces()).allMatch(CustomResources::addsNothing)
            && Stream.of(type.getDeclaredFields())
                .allMatch(field -> Modifier.isStatic(field.getModifiers()))
            && Stream.of(type.getDeclaredMethods())
                .noneMatch(
                    method -> isAnnotated(method) || method.getName().matches("(get|is).*")));
  }

  private static boolean isAnnotated(AnnotatedElement element) {
    return Stream.of(element.getAnnotations())
        .anyMatch(found -> found.annotationType().getName().contains("jackson"));
  }
}

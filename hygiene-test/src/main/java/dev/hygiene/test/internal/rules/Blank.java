package dev.hygiene.test.internal.rules;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Asks an instance made from no input what its properties hold, wherever the code sets them. */
final class Blank {
  private final KubernetesSerialization serialization = new KubernetesSerialization();
  private final Map<Class<?>, Optional<Object>> instances = new HashMap<>();

  /** Whether the property has a value that no document gave it. */
  boolean hasValue(Property property) {
    return instances
        .computeIfAbsent(property.owner(), this::create)
        .flatMap(instance -> read(property, instance))
        .filter(value -> !value.equals(Optional.empty()) && !value.equals(zero(property)))
        .isPresent();
  }

  private Optional<Object> create(Class<?> type) {
    try {
      return Optional.<Object>ofNullable(serialization.convertValue(Map.of(), type))
          .filter(made -> made.getClass() == type)
          .or(() -> construct(type));
    } catch (RuntimeException needsInput) {
      // A subtype needs its discriminator, and a record may insist on its required components.
      return construct(type);
    }
  }

  private static Optional<Object> construct(Class<?> type) {
    List<RecordComponent> components =
        type.isRecord() ? List.of(type.getRecordComponents()) : List.of();
    Set<String> required =
        Property.of(type).stream()
            .filter(Property::isRequired)
            .map(Property::name)
            .collect(Collectors.toSet());
    try {
      Constructor<?> constructor =
          type.getDeclaredConstructor(
              components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
      constructor.setAccessible(true);
      return Optional.of(
          constructor.newInstance(
              components.stream()
                  .map(
                      c ->
                          required.contains(c.getName()) && c.getType() == String.class
                              ? "x"
                              : zero(c.getType()))
                  .toArray()));
    } catch (ReflectiveOperationException e) {
      return Optional.empty();
    }
  }

  private static Optional<Object> read(Property property, Object instance) {
    Method getter = property.getter();
    try {
      if (getter != null) {
        getter.setAccessible(true);
        return Optional.ofNullable(getter.invoke(instance));
      }
      Field field = requireNonNull(property.field());
      field.setAccessible(true);
      return Optional.ofNullable(field.get(instance));
    } catch (ReflectiveOperationException e) {
      return Optional.empty();
    }
  }

  private static @Nullable Object zero(Property property) {
    return zero(requireNonNull(property.field()).getType());
  }

  private static @Nullable Object zero(Class<?> type) {
    return Array.get(Array.newInstance(type, 1), 0);
  }
}

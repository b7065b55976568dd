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

/**
 * Detects initial values by creating an instance from empty input and reading its properties. That
 * finds them wherever they are set: in an initialiser, a constructor, a getter or {@code
 * initSpec()}.
 */
final class EmptyInstances {
  private final KubernetesSerialization serialization = new KubernetesSerialization();
  private final Map<Class<?>, Optional<Object>> instances = new HashMap<>();

  /**
   * Whether the property has a value in such an instance, other than null, zero, false or an empty
   * Optional.
   */
  boolean hasValue(Property property) {
    return instances
        .computeIfAbsent(property.owner(), this::create)
        .flatMap(instance -> read(property, instance))
        .filter(value -> !value.equals(Optional.empty()) && !value.equals(zeroValue(property)))
        .isPresent();
  }

  private Optional<Object> create(Class<?> type) {
    try {
      return Optional.<Object>ofNullable(serialization.convertValue(Map.of(), type))
          .filter(made -> made.getClass() == type)
          .or(() -> construct(type));
    } catch (RuntimeException needsInput) {
      // Deserialising {} fails for a subtype, which needs its type discriminator, and for a record
      // that checks its required components.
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
                              : zeroValue(c.getType()))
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

  private static @Nullable Object zeroValue(Property property) {
    return zeroValue(requireNonNull(property.field()).getType());
  }

  private static @Nullable Object zeroValue(Class<?> type) {
    return Array.get(Array.newInstance(type, 1), 0);
  }
}

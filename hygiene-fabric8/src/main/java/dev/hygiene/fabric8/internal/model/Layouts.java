package dev.hygiene.fabric8.internal.model;

import dev.hygiene.fabric8.internal.beans.PlainBeans;
import dev.hygiene.fabric8.internal.beans.PlainProperty;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one client's serialization writes for each class that can be read without it. */
public final class Layouts {
  /**
   * The properties of a class, with its unknown fields last; none if it must be serialised.
   *
   * @param content the same, less what names an object and what the server keeps about it
   */
  @SuppressWarnings("ArrayRecordComponent") // Walking a list is slower, and nothing compares these.
  record Layout(PlainProperty[] all, PlainProperty[] content) {
    static Layout of(Class<?> type, List<PlainProperty> all) {
      Set<String> names =
          type == ObjectMeta.class ? Models.NOT_CONTENT : Set.of("apiVersion", "kind");
      return new Layout(
          all.toArray(PlainProperty[]::new),
          all.stream()
              .filter(property -> property.name() == null || !names.contains(property.name()))
              .toArray(PlainProperty[]::new));
    }
  }

  private static final ClassValue<Layout> GENERATED =
      new ClassValue<>() {
        @Override
        protected Layout computeValue(Class<?> type) {
          return Layout.of(type, GeneratedModels.propertiesOf(type));
        }
      };

  private final KubernetesSerialization serialization;
  private final Map<Class<?>, Layout> layouts = new ConcurrentHashMap<>();
  private final Map<Enum<?>, Optional<Object>> constants = new ConcurrentHashMap<>();

  /** Reads no class before it is asked for. */
  public Layouts(KubernetesSerialization serialization) {
    this.serialization = serialization;
  }

  Layout of(Class<?> type) {
    Layout known = layouts.get(type);
    return known != null ? known : layouts.computeIfAbsent(type, this::read);
  }

  private Layout read(Class<?> type) {
    boolean authors = Stream.of("java.", "io.fabric8.").noneMatch(type.getName()::startsWith);
    return authors
        ? Layout.of(type, PlainBeans.propertiesOf(type, serialization))
        : GENERATED.get(type);
  }

  /** What the serialization writes for a value that has no parts. */
  @Nullable Object written(Object leaf) {
    return leaf instanceof Enum<?> constant
        ? constants
            .computeIfAbsent(constant, unused -> Optional.ofNullable(convert(leaf)))
            .orElse(null)
        : convert(leaf);
  }

  private @Nullable Object convert(Object leaf) {
    return serialization.convertValue(leaf, Object.class);
  }
}

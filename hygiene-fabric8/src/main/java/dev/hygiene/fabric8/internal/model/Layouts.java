package dev.hygiene.fabric8.internal.model;

import dev.hygiene.fabric8.internal.beans.PlainBeans;
import dev.hygiene.fabric8.internal.beans.PlainProperty;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What one client's serialization writes for each class that can be read without it. */
public final class Layouts {
  private static final Set<String> KIND = Set.of("apiVersion", "kind");

  private final KubernetesSerialization serialization;
  private final Map<Class<?>, PlainProperty[]> all = new ConcurrentHashMap<>();
  private final Map<Class<?>, PlainProperty[]> content = new ConcurrentHashMap<>();
  private final Map<Enum<?>, Optional<Object>> constants = new ConcurrentHashMap<>();

  /** Reads no class before it is asked for. */
  public Layouts(KubernetesSerialization serialization) {
    this.serialization = serialization;
  }

  /** The properties of a class, with its unknown fields last; empty if it must be serialised. */
  PlainProperty[] of(Class<?> type) {
    PlainProperty[] known = all.get(type);
    return known == null ? all.computeIfAbsent(type, this::read) : known;
  }

  /** The same, less what names an object and what the server keeps about it. */
  PlainProperty[] contentOf(Class<?> type) {
    PlainProperty[] known = content.get(type);
    return known == null ? content.computeIfAbsent(type, this::readContent) : known;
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

  private PlainProperty[] read(Class<?> type) {
    List<PlainProperty> generated = GeneratedModels.propertiesOf(type);
    return (generated.isEmpty() ? PlainBeans.propertiesOf(type, serialization) : generated)
        .toArray(PlainProperty[]::new);
  }

  private PlainProperty[] readContent(Class<?> type) {
    Set<String> names = type == ObjectMeta.class ? Models.NOT_CONTENT : KIND;
    return Arrays.stream(of(type))
        .filter(property -> property.name() == null || !names.contains(property.name()))
        .toArray(PlainProperty[]::new);
  }
}

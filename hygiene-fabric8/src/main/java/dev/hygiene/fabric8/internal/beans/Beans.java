package dev.hygiene.fabric8.internal.beans;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Entry points to the model of a class: the mapper, and the JSON properties of a type. */
public final class Beans {
  /** The one mapper. It is not the client's, so a client's modules and mix-ins do not apply. */
  public static final Mapper MAPPER = Mapper.create();

  private static final TypeCache<List<BeanProperty>> PROPERTIES =
      new TypeCache<>(type -> type.accessors().stream().map(BeanProperty::new).toList());

  private Beans() {}

  /** The properties that Jackson writes, in its order. */
  public static List<BeanProperty> properties(JsonType type) {
    return PROPERTIES.get(type);
  }

  /** The properties by their JSON keys, including those of {@code @JsonUnwrapped} objects. */
  public static Map<String, BeanProperty> propertiesByName(JsonType type) {
    Map<String, BeanProperty> named = new LinkedHashMap<>();
    for (BeanProperty property : properties(type)) {
      JsonUnwrapped unwrapped = property.unwrapped();
      if (unwrapped != null && property.type().raw() != type.raw()) {
        propertiesByName(property.type())
            .forEach(
                (name, inner) -> named.put(unwrapped.prefix() + name + unwrapped.suffix(), inner));
      } else if (!property.holdsUnknownFields()) {
        named.put(property.name(), property);
      }
    }
    return named;
  }

  /** Whether the class is one of fabric8's own models, such as {@code Container}. */
  public static boolean isModel(Class<?> type) {
    return type.getName().startsWith("io.fabric8.kubernetes.api.model.");
  }

  /** The JSON key that holds a subtype's name, such as {@code type}; null if there is none. */
  public static @Nullable String discriminator(@Nullable JsonTypeInfo info) {
    if (info == null || info.use() == JsonTypeInfo.Id.NONE) {
      return null;
    }
    return info.property().isEmpty() ? info.use().getDefaultPropertyName() : info.property();
  }
}

package dev.hygiene.fabric8.internal.beans;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How the serializer, the defaults and the CRD check see the author's classes. */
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

  /** The properties by their keys in the type's JSON, those of unwrapped objects included. */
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

  /** Whether the class is one of fabric8's own models, which have no defaults in Java. */
  public static boolean isModel(Class<?> type) {
    return type.getName().startsWith("io.fabric8.kubernetes.api.model.");
  }

  /** The name of the field that holds a subtype's name; null if none does. */
  public static @Nullable String discriminator(@Nullable JsonTypeInfo info) {
    if (info == null || info.use() == JsonTypeInfo.Id.NONE) {
      return null;
    }
    return info.property().isEmpty() ? info.use().getDefaultPropertyName() : info.property();
  }
}

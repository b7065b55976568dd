package dev.hygiene.test.internal;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Holds a manifest to the types of fabric8's model of its kind, or for a custom resource to those
 * of its metadata. The server would refuse {@code password: 123456} too, but its error names no
 * file, and may quote the value.
 */
final class ManifestFields {
  private static final String MODELS = "io.fabric8.kubernetes.api.model.";

  /** By kind, the map whose values are Base64. */
  private static final Map<String, String> BASE64_MAPS =
      Map.of("v1/Secret", "data", "v1/ConfigMap", "binaryData");

  private static final ClassValue<Map<String, Type>> FIELD_TYPES =
      new ClassValue<>() {
        @Override
        protected Map<String, Type> computeValue(Class<?> type) {
          Map<String, Type> types = new HashMap<>();
          for (Field field : type.getDeclaredFields()) {
            JsonProperty property = field.getAnnotation(JsonProperty.class);
            if (property != null) {
              types.put(property.value(), field.getGenericType());
            }
          }
          return types;
        }
      };

  private final String location;

  private ManifestFields(String location) {
    this.location = location;
  }

  /**
   * A copy of the object with normalized numbers, and with nulls as the server takes them: a
   * built-in field without a value is left out, and an entry of a map of text is empty. A custom
   * resource keeps its other nulls, since its schema may allow them.
   *
   * @throws IllegalArgumentException starting with the location, for a value of the wrong type
   */
  static Map<String, Object> checked(
      Map<String, Object> object, String location, KubernetesSerialization serialization) {
    String apiVersion = String.valueOf(object.get("apiVersion"));
    String kind = String.valueOf(object.get("kind"));
    Class<?> model = serialization.getRegisteredKubernetesResource(apiVersion, kind);
    boolean builtIn = model != null && model.getName().startsWith(MODELS);
    ManifestFields fields = new ManifestFields(location);
    Map<String, Object> copy =
        fields.map(object, builtIn ? model : GenericKubernetesResource.class, Path.ROOT);
    String encoded = BASE64_MAPS.get(apiVersion + "/" + kind);
    if (encoded != null) {
      Trees.map(copy.get(encoded))
          .forEach((key, value) -> fields.requireBase64(value.toString(), Path.of(encoded, key)));
    }
    return copy;
  }

  private @Nullable Object copy(@Nullable Object value, Type type, Path path) {
    if (type == String.class && value != null && !(value instanceof String)) {
      throw refusal(path, "must be text, so quote it.");
    }
    if (value instanceof Map) {
      return map(Trees.map(value), type, path);
    }
    if (value instanceof List<?> items) {
      List<@Nullable Object> list = new ArrayList<>();
      for (Object item : items) {
        list.add(copy(item, contentOf(type), path.child(new Step.Index(list.size()))));
      }
      return list;
    }
    return Trees.scalar(value);
  }

  private Map<String, Object> map(Map<String, Object> entries, Type type, Path path) {
    Map<String, Type> fields = type instanceof Class<?> model ? FIELD_TYPES.get(model) : Map.of();
    Map<String, Object> map = new LinkedHashMap<>();
    for (var entry : entries.entrySet()) {
      String key = entry.getKey();
      Type valueType = fields.getOrDefault(key, contentOf(type));
      if (entry.getValue() != null) {
        map.put(key, copy(entry.getValue(), valueType, path.field(key)));
      } else if (!fields.containsKey(key)) {
        map.put(key, valueType == String.class ? "" : null);
      }
    }
    return map;
  }

  /** The type of a list's items or a map's values. */
  private static Type contentOf(Type type) {
    if (type instanceof ParameterizedType container) {
      Type[] arguments = container.getActualTypeArguments();
      return arguments[arguments.length - 1];
    }
    return Object.class;
  }

  private void requireBase64(String text, Path path) {
    try {
      Base64.getDecoder().decode(text.replaceAll("[\r\n]", ""));
    } catch (IllegalArgumentException e) {
      throw refusal(path, "is not Base64. Encode it, or move it to the map for plain text.");
    }
  }

  private IllegalArgumentException refusal(Path path, String problemAndCure) {
    return new IllegalArgumentException(location + ": " + path + " " + problemAndCure);
  }
}

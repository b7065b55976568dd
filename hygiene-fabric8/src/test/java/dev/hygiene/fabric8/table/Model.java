package dev.hygiene.fabric8.table;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Quantity;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** A fabric8 model class, as the table names it. */
record Model(Class<?> type) {
  private static final String PACKAGE = "io.fabric8.kubernetes.api.model.";
  private static final Map<Class<?>, Map<String, Type>> FIELDS = new ConcurrentHashMap<>();

  static Model named(String name) {
    try {
      return new Model(Class.forName(PACKAGE + name));
    } catch (ClassNotFoundException e) {
      throw new AssertionError("fabric8 has no model " + name, e);
    }
  }

  String name() {
    return type.getName().replace(PACKAGE, "");
  }

  /** Java types by JSON name. */
  Map<String, Type> fields() {
    return FIELDS.computeIfAbsent(
        type,
        unused -> {
          Map<String, Type> fields = new TreeMap<>();
          for (Field field : type.getDeclaredFields()) {
            JsonProperty json = field.getAnnotation(JsonProperty.class);
            if (json != null) {
              fields.put(json.value(), field.getGenericType());
            }
          }
          return fields;
        });
  }

  Type field(String name) {
    assertThat(fields()).as("the fields of %s", name()).containsKey(name);
    return fields().get(name);
  }

  boolean isCollection(String field) {
    return field(field) instanceof ParameterizedType;
  }

  /** The zero value of the field's Go type, ignoring whether the field is a pointer. */
  Object zero(String field) {
    Type declared = field(field);
    if (declared instanceof ParameterizedType generic) {
      return generic.getRawType() == List.class ? List.of() : Map.of();
    }
    if (declared == String.class) {
      return "";
    }
    if (declared == Boolean.class) {
      return false;
    }
    if (declared == Quantity.class) {
      return "0";
    }
    boolean numeric =
        declared == IntOrString.class || Number.class.isAssignableFrom((Class<?>) declared);
    return numeric ? 0L : Map.of();
  }
}

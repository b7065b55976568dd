package dev.hygiene.fabric8.internal.beans;

import static dev.hygiene.fabric8.internal.beans.Jackson.VERSION_2;
import static dev.hygiene.fabric8.internal.beans.Jackson.ask;
import static dev.hygiene.fabric8.internal.beans.Jackson.invoke;
import static dev.hygiene.fabric8.internal.beans.Jackson.load;
import static dev.hygiene.fabric8.internal.beans.Jackson.method;
import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A private copy of the mapper inside fabric8's {@link KubernetesSerialization}. */
public final class Mapper {
  /**
   * fabric8 leaves both on. But a class without fields is a valid switch such as {@code plain: {}},
   * and a user's document may hold fields that the class does not know.
   */
  private static final List<String> DISABLED_FEATURES =
      List.of("FAIL_ON_EMPTY_BEANS", "FAIL_ON_UNKNOWN_PROPERTIES");

  private final KubernetesSerialization fabric8;
  private final Object mapper;
  private final Method write;
  private final Method read;
  private final ClassValue<JsonType> types =
      new ClassValue<>() {
        @Override
        protected JsonType computeValue(Class<?> type) {
          Method construct = method(mapper, "constructType", Type.class);
          return JsonType.of(requireNonNull(invoke(construct, mapper, type)));
        }
      };

  private Mapper(KubernetesSerialization fabric8, Object mapper, Method write, Method read) {
    this.fabric8 = fabric8;
    this.mapper = mapper;
    this.write = write;
    this.read = read;
  }

  static Mapper create() {
    KubernetesSerialization fabric8 = new KubernetesSerialization();
    Object original = Jackson.mapperOf(fabric8);
    Object settings = VERSION_2 ? original : ask(original, "rebuild");
    for (Class<?> type : List.of(load("SerializationFeature"), load("DeserializationFeature"))) {
      for (Object feature : type.getEnumConstants()) {
        if (DISABLED_FEATURES.contains(feature.toString())) {
          invoke(method(settings, "configure", type, boolean.class), settings, feature, false);
        }
      }
    }
    Object mapper = VERSION_2 ? original : ask(settings, "build");
    return new Mapper(
        fabric8,
        mapper,
        method(mapper, "convertValue", Object.class, Class.class),
        method(mapper, "convertValue", Object.class, load("JavaType")));
  }

  /** The value as plain maps, lists and scalars. */
  public @Nullable Object write(@Nullable Object value) {
    boolean isJsonAlready =
        value == null
            || value instanceof String
            || value instanceof Boolean
            || value instanceof Integer
            || value instanceof Long;
    return isJsonAlready ? value : invoke(write, mapper, value, Object.class);
  }

  /** Reads one JSON or YAML value as fabric8's CRD generator reads a default. */
  public @Nullable Object parse(String text) {
    return fabric8.unmarshal(text, Object.class);
  }

  /** The {@link JsonType} of a class. */
  public JsonType type(Class<?> type) {
    return types.get(type);
  }

  @Nullable Object read(@Nullable Object tree, Object javaType) {
    return invoke(read, mapper, tree, javaType);
  }

  /** The writers of a type's properties; null if it is not written as an object with properties. */
  @Nullable List<Object> propertyWriters(Object type) {
    Object context = Jackson.contextOf(mapper);
    Object serializer =
        requireNonNull(
            invoke(method(context, "findValueSerializer", load("JavaType")), context, type));
    if (!load(VERSION_2 ? "ser.std.BeanSerializerBase" : "ser.bean.BeanSerializerBase")
        .isInstance(serializer)) {
      return serializer.getClass().getSimpleName().equals("UnknownSerializer") ? List.of() : null;
    }
    List<Object> writers = new ArrayList<>();
    ((Iterator<?>) ask(serializer, "properties")).forEachRemaining(writers::add);
    return writers;
  }
}

package dev.hygiene.fabric8.internal.dto;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks the mapper inside fabric8's {@link KubernetesSerialization} how it writes a class. Jackson 2
 * and 3 answer through methods of the same names in different packages, so they are called by name.
 * Types and property writers are passed around as opaque objects.
 */
final class Jackson {
  private static final KubernetesSerialization FABRIC8 = new KubernetesSerialization();
  private static final Class<?> MAPPER_CLASS = fabric8Mapper().getClass();
  private static final boolean VERSION_2 = MAPPER_CLASS.getName().startsWith("com.");
  private static final String DATABIND =
      (VERSION_2 ? "com.fasterxml" : "tools") + ".jackson.databind.";
  private static final Object MAPPER = lenient(fabric8Mapper());
  private static final Method WRITE = method(MAPPER, "convertValue", Object.class, Class.class);
  private static final Method READ = method(MAPPER, "convertValue", Object.class, load("JavaType"));

  private Jackson() {}

  /** The value as plain maps, lists and scalars. */
  static @Nullable Object write(@Nullable Object value) {
    return value == null || value instanceof String || value instanceof Boolean
        ? value
        : invoke(WRITE, MAPPER, value, Object.class);
  }

  /** Reads a tree as a type, skipping fields that the type does not know. */
  static @Nullable Object read(@Nullable Object tree, Object type) {
    return invoke(READ, MAPPER, tree, type);
  }

  /** Reads one JSON or YAML value as fabric8's CRD generator reads a default. */
  static @Nullable Object parse(String text) {
    return FABRIC8.unmarshal(text, Object.class);
  }

  /** Jackson's description of a class. */
  static Object type(Class<?> type) {
    return requireNonNull(invoke(method(MAPPER, "constructType", Type.class), MAPPER, type));
  }

  /** The writers of a type's properties; null if it is not written as an object with properties. */
  static @Nullable List<Object> propertyWriters(Object type) {
    Object context =
        ask(MAPPER, VERSION_2 ? "getSerializerProviderInstance" : "_serializationContext");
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

  /** Whether the class belongs to the other major version, whose nodes this one cannot write. */
  static boolean isForeign(Class<?> type) {
    return type.getName().contains(".jackson.databind.") && !type.getName().startsWith(DATABIND);
  }

  /** The result of a method without parameters that never returns null. */
  static Object ask(Object target, String name) {
    return requireNonNull(invoke(method(target, name), target), name);
  }

  /** The result of a method that takes one argument. */
  static <A> @Nullable Object ask(Object target, String name, Class<A> parameter, A argument) {
    return invoke(method(target, name, parameter), target, argument);
  }

  private static Object fabric8Mapper() {
    try {
      Method getter = KubernetesSerialization.class.getDeclaredMethod("getMapper");
      getter.setAccessible(true);
      return getter.invoke(FABRIC8);
    } catch (ReflectiveOperationException e) {
      throw unsupported(e);
    }
  }

  // A class without fields is a switch such as `plain: {}`, and a user's document may hold fields
  // that a legacy class does not know. fabric8 refuses both.
  private static Object lenient(Object mapper) {
    Object settings = VERSION_2 ? mapper : ask(mapper, "rebuild");
    disable(settings, "SerializationFeature", "FAIL_ON_EMPTY_BEANS");
    disable(settings, "DeserializationFeature", "FAIL_ON_UNKNOWN_PROPERTIES");
    return VERSION_2 ? mapper : ask(settings, "build");
  }

  private static void disable(Object settings, String features, String name) {
    Class<?> type = load(features);
    for (Object feature : type.getEnumConstants()) {
      if (feature.toString().equals(name)) {
        invoke(method(settings, "configure", type, boolean.class), settings, feature, false);
      }
    }
  }

  private static Class<?> load(String name) {
    try {
      return Class.forName(DATABIND + name, false, MAPPER_CLASS.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw unsupported(e);
    }
  }

  private static Method method(Object target, String name, Class<?>... parameters) {
    try {
      Method method = target.getClass().getMethod(name, parameters);
      method.trySetAccessible();
      return method;
    } catch (NoSuchMethodException e) {
      throw unsupported(e);
    }
  }

  private static @Nullable Object invoke(
      Method method, Object target, @Nullable Object... arguments) {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw new Failure(e);
    } catch (IllegalAccessException e) {
      throw unsupported(e);
    }
  }

  private static IllegalStateException unsupported(ReflectiveOperationException cause) {
    return new IllegalStateException(
        "This version of fabric8 or Jackson is not supported. Use fabric8 7.5 to 8.x.", cause);
  }

  /** Jackson refused. Its messages quote values, which may be secret, so only the type is kept. */
  static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String path;

    Failure(Throwable thrown) {
      super(rootOf(thrown).getClass().getSimpleName());
      this.path = pathOf(thrown);
    }

    /** Where in the document it happened, such as {@code .ports[0].name}; empty if unknown. */
    String path() {
      return path;
    }

    private static String pathOf(@Nullable Throwable thrown) {
      if (thrown == null) {
        return "";
      }
      if (!load(VERSION_2 ? "JsonMappingException" : "DatabindException").isInstance(thrown)) {
        return pathOf(thrown.getCause());
      }
      StringBuilder path = new StringBuilder();
      for (Object step : (List<?>) ask(thrown, "getPath")) {
        Object name = invoke(method(step, VERSION_2 ? "getFieldName" : "getPropertyName"), step);
        path.append(name == null ? "[" + ask(step, "getIndex") + "]" : "." + name);
      }
      return path.toString();
    }

    private static Throwable rootOf(Throwable thrown) {
      return thrown.getCause() == null ? thrown : rootOf(thrown.getCause());
    }
  }
}

package dev.hygiene.fabric8.internal.beans;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * Calls the Jackson that fabric8 uses. Versions 2 and 3 answer through methods of the same names in
 * different packages, so they are called by name, and their objects are passed around opaquely.
 */
final class Jackson {
  private static final Method GET_MAPPER = mapperGetter();
  private static final Class<?> MAPPER_CLASS = GET_MAPPER.getReturnType();
  static final boolean VERSION_2 = MAPPER_CLASS.getName().startsWith("com.");
  private static final String DATABIND =
      (VERSION_2 ? "com.fasterxml" : "tools") + ".jackson.databind.";

  private Jackson() {}

  static Object mapperOf(KubernetesSerialization serialization) {
    return requireNonNull(invoke(GET_MAPPER, serialization));
  }

  /** What a mapper finds serializers with. */
  static Object contextOf(Object mapper) {
    return ask(mapper, VERSION_2 ? "getSerializerProviderInstance" : "_serializationContext");
  }

  /** Whether the class belongs to the other major version, whose nodes this one cannot write. */
  static boolean isOfOtherVersion(Class<?> type) {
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

  static Class<?> load(String name) {
    try {
      return Class.forName(DATABIND + name, false, MAPPER_CLASS.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw unsupported(e);
    }
  }

  static Method method(Object target, String name, Class<?>... parameters) {
    try {
      Method method = target.getClass().getMethod(name, parameters);
      method.trySetAccessible();
      return method;
    } catch (NoSuchMethodException e) {
      throw unsupported(e);
    }
  }

  static @Nullable Object invoke(Method method, Object target, @Nullable Object... arguments) {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw JacksonFailure.of(e);
    } catch (IllegalAccessException e) {
      throw unsupported(e);
    }
  }

  private static Method mapperGetter() {
    try {
      return Reflection.open(KubernetesSerialization.class.getDeclaredMethod("getMapper"));
    } catch (NoSuchMethodException e) {
      throw unsupported(e);
    }
  }

  private static IllegalStateException unsupported(ReflectiveOperationException cause) {
    return new IllegalStateException(
        "This version of fabric8 or Jackson is not supported. Use fabric8 7.5 to 8.x.", cause);
  }
}

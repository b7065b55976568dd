package dev.hygiene.fabric8.internal.beans;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * Calls whichever Jackson is on the class path: fabric8 7 brings Jackson 2, and fabric8 8 brings
 * Jackson 3. The two have methods of the same names in different packages. So methods are called by
 * name through reflection, and Jackson's objects are passed around as {@code Object}.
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

  /**
   * The mapper's {@code SerializerProvider}, which Jackson 3 calls {@code SerializationContext}.
   */
  static Object contextOf(Object mapper) {
    return ask(mapper, VERSION_2 ? "getSerializerProviderInstance" : "_serializationContext");
  }

  /** Whether the class belongs to the major version of Jackson that fabric8 does not use. */
  static boolean isOfOtherVersion(Class<?> type) {
    return type.getName().contains(".jackson.databind.") && !type.getName().startsWith(DATABIND);
  }

  /** Calls a method that has no parameters and never returns null. */
  static Object ask(Object target, String name) {
    return requireNonNull(invoke(method(target, name), target), name);
  }

  /** Calls a method that has one parameter. */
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

package dev.hygiene.josdk;

import static java.util.Objects.requireNonNullElse;

import io.javaoperatorsdk.operator.api.monitoring.Metrics;
import io.javaoperatorsdk.operator.processing.Controller;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hears of each controller as it is registered. The SDK tells that only to its metrics. */
record Registrations(Metrics metrics, Consumer<Controller<?>> listener)
    implements InvocationHandler {
  /**
   * The same metrics, also telling the listener. A proxy, since their methods differ in SDK 5.3.
   */
  static Metrics heardBy(Consumer<Controller<?>> listener, Metrics metrics) {
    return (Metrics)
        Proxy.newProxyInstance(
            Metrics.class.getClassLoader(),
            new Class<?>[] {Metrics.class},
            new Registrations(metrics, listener));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    if (method.getName().equals("controllerRegistered")) {
      listener.accept((Controller<?>) arguments[0]);
    }
    try {
      return method.invoke(metrics, arguments);
    } catch (InvocationTargetException e) {
      throw requireNonNullElse(e.getCause(), e);
    }
  }
}

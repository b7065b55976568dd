package dev.hygiene.fabric8.internal.beans;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Caches a function's result for each type, for as long as the type's class is loaded. */
public final class TypeCache<T> {
  private final Function<JsonType, T> compute;
  private final ClassValue<Map<JsonType, T>> byClass =
      new ClassValue<>() {
        @Override
        protected Map<JsonType, T> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  /** The function must not use this cache itself. */
  public TypeCache(Function<JsonType, T> compute) {
    this.compute = compute;
  }

  /** The function's result for the type. */
  public T get(JsonType type) {
    return byClass.get(type.raw()).computeIfAbsent(type, compute);
  }
}

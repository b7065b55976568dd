package dev.hygiene.fabric8.internal.beans;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** What a function makes of each type, computed once and kept as long as the type's class. */
public final class TypeCache<T> {
  private final Function<JsonType, T> compute;
  private final ClassValue<Map<JsonType, T>> byClass =
      new ClassValue<>() {
        @Override
        protected Map<JsonType, T> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  /** A cache of a function, which must not ask this cache itself. */
  public TypeCache(Function<JsonType, T> compute) {
    this.compute = compute;
  }

  /** The function's result for the type. */
  public T get(JsonType type) {
    return byClass.get(type.raw()).computeIfAbsent(type, compute);
  }
}

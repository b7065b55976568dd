package dev.hygiene.fabric8.internal.dto;

import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is computed on first use, since types can contain themselves. */
final class Lazy<T extends @Nullable Object> {
  private final Supplier<T> compute;
  // Threads that race compute equal values, so no lock is needed.
  private volatile @Nullable List<T> computed;

  Lazy(Supplier<T> compute) {
    this.compute = compute;
  }

  T get() {
    List<T> known = computed;
    if (known == null) {
      known = Collections.singletonList(compute.get());
      computed = known;
    }
    return known.get(0);
  }
}

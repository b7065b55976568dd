package dev.hygiene.fabric8.internal.beans;

import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A value that is computed on first use. Computing it eagerly would never end for a recursive type.
 */
public final class Memoized<T extends @Nullable Object> {
  private final Supplier<T> compute;
  // Threads that race compute equal values, so no lock is needed.
  private volatile @Nullable List<T> computed;

  /** Does not call the supplier yet. */
  public Memoized(Supplier<T> compute) {
    this.compute = compute;
  }

  /** The value. If the supplier throws, the next call tries again. */
  public T get() {
    List<T> known = computed;
    if (known == null) {
      known = Collections.singletonList(compute.get());
      computed = known;
    }
    return known.get(0);
  }
}

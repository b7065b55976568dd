package dev.hygiene.fabric8.internal.beans;

import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is computed on first use, since types can contain themselves. */
public final class Memoized<T extends @Nullable Object> {
  private final Supplier<T> compute;
  // Threads that race compute equal values, so no lock is needed.
  private volatile @Nullable List<T> computed;

  /** A value that the supplier gives when it is first needed. */
  public Memoized(Supplier<T> compute) {
    this.compute = compute;
  }

  /** The value. If the supplier throws, the next call asks it again. */
  public T get() {
    List<T> known = computed;
    if (known == null) {
      known = Collections.singletonList(compute.get());
      computed = known;
    }
    return known.get(0);
  }
}

package dev.hygiene.benchmarks;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Measures the live heap. The figures are exact only with the JVM options that benchmarks/run sets.
 */
final class Heap {
  static final double MEGABYTE = 1e6;

  private Heap() {}

  /** The bytes that survive full collections. */
  static long live() {
    long least = Long.MAX_VALUE;
    // An object behind a cleaner or a weak reference is freed only by a later collection.
    for (int i = 0; i < 3; i++) {
      ManagementFactory.getMemoryMXBean().gc();
      long used =
          ManagementFactory.getMemoryPoolMXBeans().stream()
              .filter(pool -> pool.getType() == MemoryType.HEAP)
              .mapToLong(pool -> pool.getCollectionUsage().getUsed())
              .sum();
      least = Math.min(least, used);
    }
    return least;
  }

  /** Empties the holder, and returns the bytes that only its content kept alive. */
  static long freedByDropping(AtomicReference<?> holder) {
    long before = live();
    holder.set(null);
    return before - live();
  }
}

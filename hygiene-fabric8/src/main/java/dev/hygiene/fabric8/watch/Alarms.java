package dev.hygiene.fabric8.watch;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Wakes each owner at the earliest time asked for, so that one child's long wait puts off no
 * other's. The pass that follows asks again for the later times. Safe across threads.
 *
 * @param <K> what names an owner
 */
public final class Alarms<K> {
  private final Map<K, Long> due = new ConcurrentHashMap<>();
  private final Consumer<K> wake;

  /** Calls the consumer on a thread of the common pool. */
  public Alarms(Consumer<K> wake) {
    this.wake = wake;
  }

  /** Asks for a wake-up after the delay, unless one comes sooner. */
  public void set(K owner, Duration delay) {
    long time = System.nanoTime() + delay.toNanos();
    if (due.merge(owner, time, (set, asked) -> asked - set < 0 ? asked : set) == time) {
      CompletableFuture.delayedExecutor(delay.toNanos(), TimeUnit.NANOSECONDS)
          .execute(
              () -> {
                if (due.remove(owner, time)) {
                  wake.accept(owner);
                }
              });
    }
  }

  /** Cancels all. */
  public void clear() {
    due.clear();
  }
}

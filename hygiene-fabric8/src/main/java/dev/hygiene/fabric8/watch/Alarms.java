package dev.hygiene.fabric8.watch;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Timers that trigger a reconcile of an owner after a delay, for a work queue that has no delays.
 * Only the earliest timer of each owner is kept, so one child's long wait does not delay another's
 * short one. The reconcile that follows sets the later timers again. Safe across threads.
 *
 * @param <K> the key that identifies an owner
 */
public final class Alarms<K> {
  private final Map<K, Long> due = new ConcurrentHashMap<>();
  private final Consumer<K> wake;

  /** Calls the consumer on a thread of the common pool. */
  public Alarms(Consumer<K> wake) {
    this.wake = wake;
  }

  /** Sets a timer, unless the owner has one that fires sooner. */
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

  /** Cancels all timers. */
  public void clear() {
    due.clear();
  }
}

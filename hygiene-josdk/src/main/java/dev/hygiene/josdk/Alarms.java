package dev.hygiene.josdk;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Wakes each primary at the earliest time asked for. The SDK's timer keeps only the last request,
 * so one child's long wait would put off another's repair.
 */
final class Alarms {
  private final Map<ResourceID, Long> due = new ConcurrentHashMap<>();
  private final Consumer<ResourceID> wake;

  Alarms(Consumer<ResourceID> wake) {
    this.wake = wake;
  }

  void set(ResourceID primary, Duration delay) {
    long time = System.nanoTime() + delay.toNanos();
    if (due.merge(primary, time, (set, asked) -> asked - set < 0 ? asked : set) == time) {
      CompletableFuture.delayedExecutor(delay.toNanos(), NANOSECONDS)
          .execute(
              () -> {
                if (due.remove(primary, time)) {
                  wake.accept(primary);
                }
              });
    }
  }

  void clear() {
    due.clear();
  }
}

package dev.hygiene.samples.tunnel;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reconciles keys one at a time, and retries a failed one with back-off. Thread-safe. */
final class WorkQueue implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WorkQueue.class);
  private static final Duration FIRST_RETRY = Duration.ofMillis(200);
  private static final Duration LONGEST_RETRY = Duration.ofMinutes(5);

  private final ScheduledExecutorService worker = Executors.newSingleThreadScheduledExecutor();
  private final Map<String, ScheduledFuture<?>> waiting = new HashMap<>();
  private final Map<String, Duration> backOff = new HashMap<>();
  private final Consumer<String> reconcile;

  WorkQueue(Consumer<String> reconcile) {
    this.reconcile = reconcile;
  }

  /**
   * Reconciles the key after the delay at the latest. Only the soonest request for a key is kept:
   * that reconcile asks again for whatever it still has to wait for.
   */
  synchronized void add(String key, Duration delay) {
    ScheduledFuture<?> other = waiting.get(key);
    if (worker.isShutdown()
        || (other != null && other.getDelay(MILLISECONDS) <= delay.toMillis())) {
      return;
    }
    if (other != null) {
      other.cancel(false);
    }
    waiting.put(key, worker.schedule(() -> run(key), delay.toMillis(), MILLISECONDS));
  }

  private void run(String key) {
    synchronized (this) {
      waiting.remove(key);
    }
    try {
      reconcile.accept(key);
      backOff.remove(key);
    } catch (RuntimeException e) {
      Duration delay = backOff.merge(key, FIRST_RETRY, (last, first) -> doubled(last));
      LOG.warn("Reconciling {} failed; next try in {} ms", key, delay.toMillis(), e);
      add(key, delay);
    }
  }

  private static Duration doubled(Duration delay) {
    return Collections.min(List.of(delay.multipliedBy(2), LONGEST_RETRY));
  }

  /** Interrupts the running reconcile, and waits for it to end. */
  @Override
  public void close() {
    synchronized (this) {
      worker.shutdownNow();
    }
    try {
      worker.awaitTermination(30, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

package dev.hygiene.samples.tunnel;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class WorkQueueTest {
  private final BlockingQueue<String> reconciled = new LinkedBlockingQueue<>();

  @Test
  void theSoonestRequestWinsInEitherOrder() throws InterruptedException {
    try (WorkQueue queue = new WorkQueue(reconciled::add)) {
      queue.add("a", Duration.ofMillis(50));
      queue.add("a", Duration.ofHours(1));
      queue.add("b", Duration.ofHours(1));
      queue.add("b", Duration.ofMillis(50));

      assertThat(List.of(next(), next())).containsExactlyInAnyOrder("a", "b");
    }
  }

  @Test
  void aFailureIsRetriedAfterLongerAndLongerPauses() throws InterruptedException {
    long start = System.nanoTime();
    try (WorkQueue queue = new WorkQueue(this::recordAndFail)) {
      queue.add("a", Duration.ZERO);

      assertThat(List.of(next(), next(), next(), next())).containsOnly("a");
      assertThat(Duration.ofNanos(System.nanoTime() - start))
          .isGreaterThan(Duration.ofMillis(200 + 400 + 800));
    }
  }

  private void recordAndFail(String key) {
    reconciled.add(key);
    throw new IllegalStateException("refused");
  }

  private String next() throws InterruptedException {
    return requireNonNull(reconciled.poll(1, TimeUnit.MINUTES), "no reconcile came");
  }
}

package dev.hygiene.test;

import dev.hygiene.test.internal.Wait;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Judges when an operator is done. Quiet time starts anew with each write and each stored change,
 * and passes only while the operator neither computes nor waits for the server. It is counted in
 * polls and not by the clock, so a loaded machine stretches it.
 */
final class Settling {
  private static final Duration TICK = Duration.ofMillis(10);
  private static final int LOOP_WRITES = 50;

  // Longer than fabric8's longest pause between retries, and than JOSDK's first two.
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(4);

  private final Journal journal;
  private final Traffic traffic;
  private final Supplier<Optional<String>> busyThread;

  Settling(Journal journal, Traffic traffic, Supplier<Optional<String>> busyThread) {
    this.journal = journal;
    this.traffic = traffic;
    this.busyThread = busyThread;
  }

  /**
   * Waits for so much quiet, and returns why not if it does not come.
   *
   * @param retriesFrom a failed write from this position on is given time to be retried
   */
  Optional<String> waitFor(Duration quiet, Duration limit, int retriesFrom) {
    long start = System.nanoTime();
    int earlierWrites = traffic.writes().size();
    int pulse = pulse();
    Duration passed = Duration.ZERO;
    long lastChange = start;
    Optional<String> thread = Optional.empty();
    while (System.nanoTime() - start < limit.plus(quiet).toNanos()) {
      Wait.pause(TICK);
      List<Traffic.Write> writes = traffic.writes();
      Optional<String> loop = loop(writes.subList(earlierWrites, writes.size()));
      if (loop.isPresent()) {
        return loop;
      }
      thread = busyThread.get();
      if (pulse != pulse()) {
        pulse = pulse();
        passed = Duration.ZERO;
        lastChange = System.nanoTime();
      } else if (thread.isEmpty() && !traffic.isWaitingForServer()) {
        passed = passed.plus(TICK);
        boolean retry = awaitsRetry(writes.stream().skip(retriesFrom).toList());
        if (passed.compareTo(retry ? quiet.plus(RETRY_PAUSE) : quiet) >= 0
            && journal.isCurrent()
            && pulse == pulse()) {
          return Optional.empty();
        }
      }
    }
    boolean changing = System.nanoTime() - lastChange < limit.toNanos() / 2;
    String obstacle =
        changing
            ? "changes had not stopped"
            : thread
                .map(name -> "its thread " + name + " was still running")
                .orElse("it was still waiting");
    return Optional.of("after " + limit.toSeconds() + " s, " + obstacle);
  }

  private int pulse() {
    return traffic.writes().size() + journal.size();
  }

  private static Optional<String> loop(List<Traffic.Write> writes) {
    return writes.stream()
        .filter(write -> !write.address().name().isEmpty())
        .collect(Collectors.groupingBy(Traffic.Write::address, Collectors.counting()))
        .entrySet()
        .stream()
        .filter(entry -> entry.getValue() > LOOP_WRITES)
        .map(
            entry ->
                "it wrote " + entry.getKey() + " over " + LOOP_WRITES + " times without a rest")
        .findFirst();
  }

  private static boolean awaitsRetry(List<Traffic.Write> writes) {
    Map<Address, Traffic.Write> latest = new HashMap<>();
    writes.forEach(write -> latest.put(write.address(), write));
    return latest.values().stream().anyMatch(Traffic.Write::mayBeRetried);
  }
}

package dev.hygiene.benchmarks;

import com.sun.management.ThreadMXBean;
import dev.hygiene.test.RequestLog;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Times several calls in one JVM. In each round every call is repeated for one short turn, so a
 * busy spell of the machine slows all of them alike. A call's result is that of its median round.
 *
 * <p>For example, with calls A and B and 15 rounds, the order is A B A B and so on: at least 15
 * rounds to warm up, and then 15 that count. The environment variable {@code ROUNDS} changes the
 * number. Each call is timed on its own, which adds some tens of nanoseconds to it.
 */
final class Rounds {
  private static final int ROUNDS = Integer.parseInt(System.getenv().getOrDefault("ROUNDS", "15"));
  private static final Duration MAX_WARM_UP = Duration.ofMinutes(5);
  private static final CompilationMXBean JIT = ManagementFactory.getCompilationMXBean();
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /**
   * The mean cost of one call in one turn.
   *
   * @param bytes allocated by the call and its preparation
   * @param reads the number of GET requests
   */
  record Cost(double micros, double bytes, double reads) {}

  private Rounds() {}

  /**
   * Returns each call's median cost.
   *
   * @param log records the requests of the calls; any request other than a read fails the run
   */
  static Map<TimedCall, Cost> time(List<TimedCall> calls, Duration turn, RequestLog log) {
    warmUp(() -> calls.forEach(call -> takeTurn(call, turn, log)));
    Map<TimedCall, List<Cost>> turns = new HashMap<>();
    for (int round = 0; round < ROUNDS; round++) {
      for (TimedCall call : calls) {
        turns.computeIfAbsent(call, unused -> new ArrayList<>()).add(takeTurn(call, turn, log));
      }
    }
    Map<TimedCall, Cost> medians = new HashMap<>();
    turns.forEach(
        (call, costs) -> {
          costs.sort(Comparator.comparingDouble(Cost::micros));
          medians.put(call, costs.get(costs.size() / 2));
        });
    return medians;
  }

  /**
   * Repeats a round until the JIT has nearly finished. On a slow machine with two cores that takes
   * minutes, and until then the code of both sides runs up to ten times slower.
   */
  private static void warmUp(Runnable round) {
    long start = System.nanoTime();
    int rounds = 0;
    boolean compiling;
    do {
      long from = System.nanoTime();
      long compiled = JIT.getTotalCompilationTime();
      do {
        round.run();
        rounds++;
      } while (since(from).toSeconds() < ROUNDS);
      compiling = (JIT.getTotalCompilationTime() - compiled) * 5 > since(from).toMillis();
    } while (rounds < ROUNDS || (compiling && since(start).compareTo(MAX_WARM_UP) < 0));
  }

  private static Duration since(long nanoTime) {
    return Duration.ofNanos(System.nanoTime() - nanoTime);
  }

  private static Cost takeTurn(TimedCall timed, Duration turn, RequestLog log) {
    log.clear();
    long allocatedBefore = THREADS.getCurrentThreadAllocatedBytes();
    long deadline = System.nanoTime() + turn.toNanos();
    long nanos = 0;
    double count = 0;
    long end;
    do {
      timed.prepare().run();
      long start = System.nanoTime();
      timed.call().run();
      end = System.nanoTime();
      nanos += end - start;
      count++;
    } while (end < deadline);
    long allocated = THREADS.getCurrentThreadAllocatedBytes() - allocatedBefore;

    for (RequestLog.Request request : log.requests()) {
      if (!request.method().equals("GET")) {
        throw new IllegalStateException(
            timed.name() + " found a change where there is none, and sent " + request);
      }
    }
    return new Cost(nanos / 1e3 / count, allocated / count, log.requests().size() / count);
  }
}

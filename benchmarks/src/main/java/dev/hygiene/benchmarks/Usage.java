package dev.hygiene.benchmarks;

import com.sun.management.ThreadMXBean;
import dev.hygiene.test.RequestLog;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * What some work cost the operator. CPU time and allocation are those of all Java threads, so they
 * count the HTTP client and leave out the collector, the compiler and the server.
 */
record Usage(long requests, long cpuNanos, long allocated) {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final Usage NONE = new Usage(0, 0, 0);

  /** A thread's counters are lost when it ends, so they are read after this many items. */
  private static final int BATCH = 500;

  /** Does the work on each item, and returns the total cost. It clears the log. */
  static <T> Usage of(List<T> items, RequestLog log, Consumer<T> work) {
    Usage total = NONE;
    for (int from = 0; from < items.size(); from += BATCH) {
      log.clear();
      Map<Long, Usage> before = byThread();
      items.subList(from, Math.min(items.size(), from + BATCH)).forEach(work);
      for (var thread : byThread().entrySet()) {
        total = total.plus(thread.getValue().minus(before.getOrDefault(thread.getKey(), NONE)));
      }
      total = total.plus(new Usage(log.requests().size(), 0, 0));
    }
    log.clear();
    return total;
  }

  double cpuMillis() {
    return cpuNanos / 1e6;
  }

  Usage plus(Usage other) {
    return new Usage(
        requests + other.requests, cpuNanos + other.cpuNanos, allocated + other.allocated);
  }

  private Usage minus(Usage other) {
    return new Usage(
        requests - other.requests, cpuNanos - other.cpuNanos, allocated - other.allocated);
  }

  private static Map<Long, Usage> byThread() {
    Map<Long, Usage> usage = new HashMap<>();
    for (long thread : THREADS.getAllThreadIds()) {
      long cpu = THREADS.getThreadCpuTime(thread);
      long allocated = THREADS.getThreadAllocatedBytes(thread);
      if (cpu >= 0 && allocated >= 0) {
        usage.put(thread, new Usage(0, cpu, allocated));
      }
    }
    return usage;
  }
}

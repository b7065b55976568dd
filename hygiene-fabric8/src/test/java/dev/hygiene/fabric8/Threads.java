package dev.hygiene.fabric8;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Runs work on several threads that start at the same moment. */
final class Threads {
  private Threads() {}

  static void together(int count, IntConsumer work) throws Exception {
    CyclicBarrier start = new CyclicBarrier(count);
    ExecutorService pool = Executors.newFixedThreadPool(count);
    try {
      List<Callable<Integer>> tasks = new ArrayList<>();
      IntStream.range(0, count)
          .forEach(
              thread ->
                  tasks.add(
                      () -> {
                        start.await();
                        work.accept(thread);
                        return thread;
                      }));
      for (Future<Integer> done : pool.invokeAll(tasks)) {
        done.get();
      }
    } finally {
      pool.shutdownNow();
    }
  }
}

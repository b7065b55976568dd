package dev.hygiene.benchmarks;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/**
 * Sixteen threads reconcile different objects through one {@link Hygiene}, while Flight Recorder
 * notes every wait for a monitor or a lock, however short.
 */
final class Locks {
  private static final int THREADS = 16;
  private static final int OBJECTS = 2_000;
  private static final int ROUNDS = 25;
  private static final String THREAD_NAME = "reconciler";
  private static final String MONITOR = "jdk.JavaMonitorEnter";

  private Locks() {}

  static void run(Targets targets) throws IOException, InterruptedException, ExecutionException {
    try (ControlPlane plane = ControlPlane.start()) {
      KubernetesClient client = plane.client();
      MixedObjects objects = new MixedObjects(plane, OBJECTS);
      ObjectReconciler operator = ObjectReconciler.hygienic(client);
      String waiting = "% of thread time spent waiting for the library's locks, ";

      targets.under(waiting + "creating", record("creating", objects, 1, () -> operator), 1);
      objects.refresh();
      targets.under(waiting + "steady", record("steady", objects, ROUNDS, () -> operator), 1);
      targets.under(
          waiting + "after a restart",
          record("after a restart", objects, ROUNDS, () -> ObjectReconciler.hygienic(client)),
          1);

      Object shared = new Object();
      ObjectReconciler serial =
          (desired, cached) -> {
            synchronized (shared) {
              operator.reconcile(desired, cached);
            }
          };
      targets.atLeast(
          "the same with a shared lock put in, to show that it would be seen",
          record("control", objects, ROUNDS, () -> serial),
          10);
    }
  }

  /**
   * Prints where threads waited, and returns the percentage of their time spent waiting in the
   * library.
   */
  private static double record(
      String name, MixedObjects objects, int rounds, Supplier<ObjectReconciler> start)
      throws IOException, InterruptedException, ExecutionException {
    Path file = Files.createTempFile("locks", ".jfr");
    try (Recording recording = new Recording()) {
      recording.enable(MONITOR).withoutThreshold().withStackTrace();
      recording.enable("jdk.ThreadPark").withoutThreshold().withStackTrace();
      recording.start();
      long threadNanos = reconcile(objects, rounds, start);
      recording.stop();
      recording.dump(file);

      Map<String, LongSummaryStatistics> waits =
          RecordingFile.readAllEvents(file).stream()
              .filter(Locks::isWaitForLock)
              .collect(
                  Collectors.groupingBy(
                      Locks::place,
                      TreeMap::new,
                      Collectors.summarizingLong(event -> event.getDuration().toNanos())));
      System.out.printf(
          "%n%s: %,d reconciles in %,d ms of thread time%n",
          name, rounds * objects.builtIn.size(), threadNanos / 1_000_000);
      waits.forEach(
          (place, wait) ->
              System.out.printf(
                  "  %,7d waits %,9.1f ms  %s%n", wait.getCount(), wait.getSum() / 1e6, place));
      long ours =
          waits.entrySet().stream()
              .filter(wait -> isOurs(wait.getKey()))
              .mapToLong(wait -> wait.getValue().getSum())
              .sum();
      return 100.0 * ours / threadNanos;
    } finally {
      Files.delete(file);
    }
  }

  /** Returns the sum of the threads' elapsed times, including their waits. */
  private static long reconcile(MixedObjects objects, int rounds, Supplier<ObjectReconciler> start)
      throws InterruptedException, ExecutionException {
    List<ObjectReconciler> operators = Stream.generate(start).limit(rounds).toList();
    List<Callable<Long>> shares = new ArrayList<>();
    for (int thread = 0; thread < THREADS; thread++) {
      int size = objects.builtIn.size();
      List<HasMetadata> share =
          objects.builtIn.subList(thread * size / THREADS, (thread + 1) * size / THREADS);
      shares.add(
          () -> {
            long began = System.nanoTime();
            for (ObjectReconciler operator : operators) {
              share.forEach(desired -> operator.reconcile(desired, objects.cached(desired)));
            }
            return System.nanoTime() - began;
          });
    }
    ExecutorService pool =
        Executors.newFixedThreadPool(THREADS, work -> new Thread(work, THREAD_NAME));
    try {
      long nanos = 0;
      for (Future<Long> share : pool.invokeAll(shares, 5, TimeUnit.MINUTES)) {
        nanos += share.get();
      }
      return nanos;
    } finally {
      pool.shutdownNow();
    }
  }

  // Threads also park for the server's reply and for more work, and neither is a lock.
  private static boolean isWaitForLock(RecordedEvent event) {
    if (event.getThread() == null || !THREAD_NAME.equals(event.getThread().getJavaName())) {
      return false;
    }
    if (event.getEventType().getName().equals(MONITOR)) {
      return true;
    }
    RecordedClass blocker = event.getClass("parkedClass");
    return blocker != null && blocker.getName().matches(".*\\.locks\\.\\w*Lock\\b.*");
  }

  /** Names the method that waited: the innermost frame outside the JDK, or a class loader. */
  private static String place(RecordedEvent event) {
    return Stream.ofNullable(event.getStackTrace())
        .flatMap(trace -> trace.getFrames().stream())
        .map(frame -> frame.getMethod().getType().getName() + "." + frame.getMethod().getName())
        .filter(
            method ->
                !method.matches("(java|jdk\\.internal\\.misc)\\..*")
                    || method.contains("ClassLoader"))
        .findFirst()
        .orElse("the JVM");
  }

  private static boolean isOurs(String place) {
    return place.startsWith("dev.hygiene.") || place.contains(".caffeine.");
  }
}

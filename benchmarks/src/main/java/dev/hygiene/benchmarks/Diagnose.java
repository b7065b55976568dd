package dev.hygiene.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hygiene.check.diagnose.DiagnoseCommand;
import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The time that the diagnose command takes to list many objects, and the heap that it keeps. */
final class Diagnose {
  private static final int RUNS = 3;
  private static final int HEAP_MEGABYTES = 512;

  private Diagnose() {}

  static void run(Targets targets) throws IOException, InterruptedException {
    try (ControlPlane plane = ControlPlane.start()) {
      for (int size : List.of(2_000, 20_000)) {
        List<String> options =
            List.of("--kubeconfig=" + plane.kubeconfig(), "--namespace=" + fill(plane, size));
        double[] seconds = new double[RUNS];
        for (int i = 0; i < RUNS; i++) {
          seconds[i] = secondsOfProcess(options);
        }
        Arrays.sort(seconds);
        double heap = heapWhileWatching(options) / Heap.MEGABYTE;
        System.out.printf("%,6d objects: %.1f s, %.0f MB%n", size, seconds[RUNS / 2], heap);
        targets.under("MB of heap for %,d objects".formatted(size), heap, HEAP_MEGABYTES);
      }
    }
  }

  /** Creates the objects, and returns their namespace. */
  private static String fill(ControlPlane plane, int size) {
    var objects = new MixedObjects(plane, size);
    List<HasMetadata> all =
        Stream.concat(objects.builtIn.stream(), objects.custom.stream()).toList();
    all.parallelStream()
        .forEach(
            object ->
                plane.client().resource(object).fieldManager(Manifests.MANAGER).serverSideApply());
    return all.get(0).getMetadata().getNamespace();
  }

  /** A whole run that only lists, in a JVM with the options of the script. */
  private static double secondsOfProcess(List<String> options)
      throws IOException, InterruptedException {
    Stream<String> java =
        Stream.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx" + HEAP_MEGABYTES + "m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            DiagnoseCommand.class.getName(),
            "--for=0s");
    long start = System.nanoTime();
    Process process =
        new ProcessBuilder(Stream.concat(java, options.stream()).toList())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0 || output.contains("Skipped")) {
      throw new IllegalStateException(output);
    }
    return (System.nanoTime() - start) / 1e9;
  }

  /** The bytes that a run in this JVM keeps alive, once its watches have been open for a while. */
  private static long heapWhileWatching(List<String> options) throws InterruptedException {
    long before = Heap.live();
    var progress = new StringWriter();
    var stop = new CompletableFuture<Boolean>();
    var run =
        CompletableFuture.supplyAsync(
            () ->
                DiagnoseCommand.run(
                    new PrintWriter(Writer.nullWriter()),
                    new PrintWriter(progress),
                    stop,
                    options.toArray(String[]::new)));
    while (!run.isDone() && !progress.toString().matches("(?s).*Watching.* changes.*")) {
      Thread.sleep(100);
    }
    long kept = Heap.live() - before;
    if (run.isDone()) {
      throw new IllegalStateException(progress.toString());
    }
    stop.complete(true);
    run.join();
    return kept;
  }
}

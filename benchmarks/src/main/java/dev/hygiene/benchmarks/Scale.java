package dev.hygiene.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Counts the requests, CPU time and heap for thousands of objects on a real server: in the pass
 * that creates them, in a steady pass, and after a restart.
 */
final class Scale {
  private static final int SMALL = 1_000;
  private static final int LARGE = 10_000;
  private static final int REPEATS = 3;
  private static final int WARM_UP_PASSES = 30;
  private static final int TAMPERED = 100;
  private static final String HEADER = "%-8s %7s %-8s %9s %9s %8s %24s %12s %13s%n";

  /** Several runs of the same pass. The report gives their highest counts and median cost. */
  private record RepeatedPass(List<FullPass> all) {
    static RepeatedPass of(int count, Supplier<FullPass> pass) {
      return new RepeatedPass(
          Stream.generate(pass)
              .limit(count)
              .sorted(Comparator.comparingLong(one -> one.builtIn().cpuNanos()))
              .toList());
    }

    FullPass median() {
      return all.get(all.size() / 2);
    }

    long most(ToLongFunction<FullPass> count) {
      return all.stream().mapToLong(count).max().orElseThrow();
    }
  }

  private record Results(
      MixedObjects objects, RepeatedPass first, RepeatedPass steady, RepeatedPass restart) {
    Map<String, RepeatedPass> byName() {
      Map<String, RepeatedPass> passes = new LinkedHashMap<>();
      passes.put("first", first);
      passes.put("steady", steady);
      passes.put("restart", restart);
      return passes;
    }
  }

  private final ControlPlane plane;
  private final KubernetesClient client;
  private final RequestLog log;
  private final Targets targets;

  private Scale(ControlPlane plane, KubernetesClient client, RequestLog log, Targets targets) {
    this.plane = plane;
    this.client = client;
    this.log = log;
    this.targets = targets;
  }

  static void run(Targets targets) {
    RequestLog log = new RequestLog();
    try (ControlPlane plane = ControlPlane.start();
        KubernetesClient client = plane.newClient(log)) {
      new Scale(plane, client, log, targets).measure();
    }
  }

  private void measure() {
    warmUp(ObjectReconciler::josdk);
    warmUp(ObjectReconciler::hygienic);
    System.out.printf(
        HEADER,
        "",
        "",
        "",
        "requests",
        "requests",
        "objects",
        "CPU ms (least to most)",
        "CPU ms",
        "MB");
    System.out.printf(
        HEADER,
        "",
        "objects",
        "pass",
        "built-in",
        "custom",
        "changed",
        "built-in",
        "custom",
        "allocated");
    measure("JOSDK", ObjectReconciler::josdk, SMALL);
    Results small = measure("Hygiene", ObjectReconciler::hygienic, SMALL);
    measure("JOSDK", ObjectReconciler::josdk, LARGE);
    Results large = measure("Hygiene", ObjectReconciler::hygienic, LARGE);
    checkQuiet(small);
    checkQuiet(large);
    large
        .byName()
        .forEach(
            (name, passes) ->
                targets.atMost(
                    "CPU time for each object at %,d against %,d, %s pass"
                        .formatted(LARGE, SMALL, name),
                    passes.median().total().cpuMillis()
                        / LARGE
                        / (requireNonNull(small.byName().get(name)).median().total().cpuMillis()
                            / SMALL),
                    Speed.LINEAR));
    measureWithTooFewReceipts(large.objects());
  }

  private void warmUp(Function<KubernetesClient, ObjectReconciler> start) {
    MixedObjects objects = new MixedObjects(plane, SMALL);
    FullPass.of(start.apply(client), objects, log);
    for (int i = 0; i < WARM_UP_PASSES; i++) {
      ObjectReconciler restarted = start.apply(client);
      for (HasMetadata desired : objects.builtIn) {
        restarted.reconcile(desired, objects.cached(desired));
        restarted.reconcile(desired, objects.cached(desired));
      }
    }
  }

  private Results measure(
      String side, Function<KubernetesClient, ObjectReconciler> start, int size) {
    MixedObjects objects = new MixedObjects(plane, size);
    var running = new AtomicReference<>(start.apply(client));
    Supplier<FullPass> pass = () -> FullPass.of(requireNonNull(running.get()), objects, log);
    RepeatedPass first = RepeatedPass.of(1, pass);
    RepeatedPass steady = RepeatedPass.of(REPEATS, pass);
    long heap = Heap.freedByDropping(running);
    RepeatedPass restart =
        RepeatedPass.of(
            REPEATS,
            () -> {
              running.set(start.apply(client));
              return pass.get();
            });
    Results results = new Results(objects, first, steady, restart);
    results.byName().forEach((name, passes) -> print(side, size, name, passes));
    System.out.printf(
        "%-8s %,7d keeps %.2f MB of heap when steady, and %.2f MB after a restart%n",
        side, size, heap / Heap.MEGABYTE, Heap.freedByDropping(running) / Heap.MEGABYTE);
    return results;
  }

  private void checkQuiet(Results results) {
    String at = "%,d objects: ".formatted(results.objects().size());
    targets.atLeast(
        at + "created", results.first().most(FullPass::changed), results.objects().size());
    targets.atMost(
        at + "requests in a steady pass",
        results.steady().most(pass -> pass.total().requests()),
        0);
    targets.atMost(at + "changed after a restart", results.restart().most(FullPass::changed), 0);
    targets.atMost(
        at + "requests for built-in objects after a restart",
        results.restart().most(pass -> pass.builtIn().requests()),
        results.objects().builtIn.size() / 100.0);
    targets.atMost(
        at + "requests for custom resources after a restart",
        results.restart().most(pass -> pass.custom().requests()),
        3);
  }

  private void measureWithTooFewReceipts(MixedObjects objects) {
    int bound = objects.size() / 10;
    ObjectReconciler operator =
        Hygiene.builder(client, Manifests.MANAGER).maxReceipts(bound).build()::apply;
    Supplier<FullPass> pass = () -> FullPass.of(operator, objects, log);
    RepeatedPass quiet = RepeatedPass.of(REPEATS, pass);
    print("Hygiene", objects.size(), "bounded", quiet);
    objects.tamperWith(TAMPERED);
    int tampered = objects.refresh();
    RepeatedPass repair = RepeatedPass.of(1, pass);
    print("Hygiene", objects.size(), "tampered", repair);

    long wrong =
        Stream.concat(objects.builtIn.stream(), objects.custom.stream())
            .filter(
                desired ->
                    !desired
                        .getMetadata()
                        .getLabels()
                        .equals(requireNonNull(objects.cached(desired)).getMetadata().getLabels()))
            .count();
    String at = "%,d receipts for %,d objects: ".formatted(bound, objects.size());
    targets.atMost(
        at + "requests for built-in objects", quiet.most(one -> one.builtIn().requests()), 0);
    targets.atMost(at + "changed", quiet.most(FullPass::changed), 0);
    targets.atLeast(at + "changed by another writer", tampered, TAMPERED);
    targets.atMost(at + "of those, not repaired in one pass", wrong, 0);
  }

  private static void print(String side, int size, String name, RepeatedPass passes) {
    FullPass median = passes.median();
    System.out.printf(
        HEADER,
        side,
        "%,d".formatted(size),
        name,
        passes.most(pass -> pass.builtIn().requests()),
        passes.most(pass -> pass.custom().requests()),
        passes.most(FullPass::changed),
        "%.0f (%.0f to %.0f)"
            .formatted(
                median.builtIn().cpuMillis(),
                passes.all().get(0).builtIn().cpuMillis(),
                passes.all().get(passes.all().size() - 1).builtIn().cpuMillis()),
        "%.0f".formatted(median.custom().cpuMillis()),
        "%.0f".formatted(median.total().allocated() / Heap.MEGABYTE));
  }
}

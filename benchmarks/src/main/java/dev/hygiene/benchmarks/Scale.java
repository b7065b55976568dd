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

/** Many mixed objects on a real server: the first pass, a steady one, and one after a restart. */
final class Scale {
  private static final int SMALL = 1_000;
  private static final int LARGE = 10_000;
  private static final int REPEATS = 3;
  private static final int WARM_UP_PASSES = 30;
  private static final int TAMPERED = 100;
  private static final String HEADER = "%-8s %7s %-8s %9s %9s %8s %24s %12s %13s%n";

  /** Some passes of one sort. Counts are the highest of them, and costs are the median's. */
  private record Passes(List<Resync> all) {
    static Passes of(int count, Supplier<Resync> pass) {
      return new Passes(
          Stream.generate(pass)
              .limit(count)
              .sorted(Comparator.comparingLong(one -> one.builtIn().cpuNanos()))
              .toList());
    }

    Resync median() {
      return all.get(all.size() / 2);
    }

    long most(ToLongFunction<Resync> count) {
      return all.stream().mapToLong(count).max().orElseThrow();
    }
  }

  private record Life(Population population, Passes first, Passes steady, Passes restart) {
    Map<String, Passes> byName() {
      Map<String, Passes> passes = new LinkedHashMap<>();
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
    live("JOSDK", ObjectReconciler::josdk, SMALL);
    Life small = live("Hygiene", ObjectReconciler::hygienic, SMALL);
    live("JOSDK", ObjectReconciler::josdk, LARGE);
    Life large = live("Hygiene", ObjectReconciler::hygienic, LARGE);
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
    exceedBound(large.population());
  }

  private void warmUp(Function<KubernetesClient, ObjectReconciler> start) {
    Population population = new Population(plane, SMALL);
    Resync.of(start.apply(client), population, log);
    for (int i = 0; i < WARM_UP_PASSES; i++) {
      ObjectReconciler restarted = start.apply(client);
      for (HasMetadata desired : population.builtIn) {
        restarted.reconcile(desired, population.cached(desired));
        restarted.reconcile(desired, population.cached(desired));
      }
    }
  }

  private Life live(String side, Function<KubernetesClient, ObjectReconciler> start, int size) {
    Population population = new Population(plane, size);
    var running = new AtomicReference<>(start.apply(client));
    Supplier<Resync> pass = () -> Resync.of(requireNonNull(running.get()), population, log);
    Passes first = Passes.of(1, pass);
    Passes steady = Passes.of(REPEATS, pass);
    long heap = Heap.freedByDropping(running);
    Passes restart =
        Passes.of(
            REPEATS,
            () -> {
              running.set(start.apply(client));
              return pass.get();
            });
    Life life = new Life(population, first, steady, restart);
    life.byName().forEach((name, passes) -> print(side, size, name, passes));
    System.out.printf(
        "%-8s %,7d keeps %.2f MB of heap when steady, and %.2f MB after a restart%n",
        side, size, heap / Heap.MEGABYTE, Heap.freedByDropping(running) / Heap.MEGABYTE);
    return life;
  }

  private void checkQuiet(Life life) {
    String at = "%,d objects: ".formatted(life.population().size());
    targets.atLeast(at + "created", life.first().most(Resync::changed), life.population().size());
    targets.atMost(
        at + "requests in a steady pass", life.steady().most(pass -> pass.total().requests()), 0);
    targets.atMost(at + "changed after a restart", life.restart().most(Resync::changed), 0);
    targets.atMost(
        at + "requests for built-in objects after a restart",
        life.restart().most(pass -> pass.builtIn().requests()),
        life.population().builtIn.size() / 100.0);
    targets.atMost(
        at + "requests for custom resources after a restart",
        life.restart().most(pass -> pass.custom().requests()),
        3);
  }

  private void exceedBound(Population population) {
    int bound = population.size() / 10;
    ObjectReconciler operator =
        Hygiene.builder(client, Manifests.MANAGER).maxReceipts(bound).build()::apply;
    Supplier<Resync> pass = () -> Resync.of(operator, population, log);
    Passes quiet = Passes.of(REPEATS, pass);
    print("Hygiene", population.size(), "bounded", quiet);
    population.tamperWith(TAMPERED);
    int tampered = population.refresh();
    Passes repair = Passes.of(1, pass);
    print("Hygiene", population.size(), "tampered", repair);

    long wrong =
        Stream.concat(population.builtIn.stream(), population.custom.stream())
            .filter(
                desired ->
                    !desired
                        .getMetadata()
                        .getLabels()
                        .equals(
                            requireNonNull(population.cached(desired)).getMetadata().getLabels()))
            .count();
    String at = "%,d receipts for %,d objects: ".formatted(bound, population.size());
    targets.atMost(
        at + "requests for built-in objects", quiet.most(one -> one.builtIn().requests()), 0);
    targets.atMost(at + "changed", quiet.most(Resync::changed), 0);
    targets.atLeast(at + "changed by another writer", tampered, TAMPERED);
    targets.atMost(at + "of those, not repaired in one pass", wrong, 0);
  }

  private static void print(String side, int size, String name, Passes passes) {
    Resync median = passes.median();
    System.out.printf(
        HEADER,
        side,
        "%,d".formatted(size),
        name,
        passes.most(pass -> pass.builtIn().requests()),
        passes.most(pass -> pass.custom().requests()),
        passes.most(Resync::changed),
        "%.0f (%.0f to %.0f)"
            .formatted(
                median.builtIn().cpuMillis(),
                passes.all().get(0).builtIn().cpuMillis(),
                passes.all().get(passes.all().size() - 1).builtIn().cpuMillis()),
        "%.0f".formatted(median.custom().cpuMillis()),
        "%.0f".formatted(median.total().allocated() / Heap.MEGABYTE));
  }
}

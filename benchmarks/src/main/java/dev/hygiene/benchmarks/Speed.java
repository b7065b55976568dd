package dev.hygiene.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** Runs {@link Decisions} under JMH, and holds the results against the targets. */
final class Speed {
  private static final String JOSDK = "josdk";
  private static final String WITH_RECEIPT = "withReceipt";
  private static final String WITHOUT_RECEIPT = "withoutReceipt";
  private static final List<String> OURS =
      List.of(WITH_RECEIPT, "afterStatusUpdate", WITHOUT_RECEIPT);

  /** Ten times the size may cost this much more for each item. A quadratic cost would give 10. */
  static final double LINEAR = 2;

  private record Case(String method, int envVars) {}

  private record Cost(double micros, double error, double bytes) {}

  private final Map<Case, Cost> costs = new LinkedHashMap<>();

  private Speed(ChainedOptionsBuilder options) throws RunnerException {
    options
        .include(Decisions.class.getName())
        .addProfiler(GCProfiler.class)
        .shouldFailOnError(true);
    for (RunResult result : new Runner(options.build()).run()) {
      var time = result.getPrimaryResult();
      var allocation = requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"));
      costs.put(
          new Case(time.getLabel(), Integer.parseInt(result.getParams().getParam("envVars"))),
          new Cost(time.getScore(), time.getScoreError(), allocation.getScore()));
    }
    System.out.printf(
        "%n%-18s %8s %26s %14s %14s%n",
        "", "env vars", "us, 99.9% interval", "bytes", "JOSDK's speed");
    costs.forEach(
        (run, cost) ->
            System.out.printf(
                "%-18s %,8d %,12.1f +- %,10.1f %,14.0f %13.1fx%n",
                run.method(),
                run.envVars(),
                cost.micros(),
                cost.error(),
                cost.bytes(),
                cost(JOSDK, run.envVars()).micros() / cost.micros()));
  }

  static void compare(Targets targets) throws RunnerException {
    Speed speed = new Speed(new OptionsBuilder());
    int size = Manifests.USUAL_ENV_VARS;
    Cost josdk = speed.cost(JOSDK, size);
    targets.atLeast(
        "times JOSDK's speed, with a receipt",
        josdk.micros() / speed.cost(WITH_RECEIPT, size).micros(),
        8);
    targets.atLeast(
        "times JOSDK's speed, without a receipt",
        josdk.micros() / speed.cost(WITHOUT_RECEIPT, size).micros(),
        2);
    for (String method : OURS) {
      targets.under(
          "share of JOSDK's allocation, " + method,
          speed.cost(method, size).bytes() / josdk.bytes(),
          1);
    }
  }

  static void grow(Targets targets) throws RunnerException {
    Speed speed =
        new Speed(
            new OptionsBuilder()
                .exclude("serialise")
                .param("envVars", "100", "1000", "10000")
                .forks(1)
                .warmupIterations(6));
    for (String method : OURS) {
      for (int size : List.of(1_000, 10_000)) {
        targets.atMost(
            "time for each env var at %,d against %,d, %s".formatted(size, size / 10, method),
            speed.cost(method, size).micros() / speed.cost(method, size / 10).micros() / 10,
            LINEAR);
      }
    }
  }

  private Cost cost(String method, int envVars) {
    return requireNonNull(costs.get(new Case(method, envVars)));
  }
}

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

  /** Of a custom resource, this many items make 80 kB. */
  private static final int LARGEST = 1_000;

  private record Case(Subject subject, String method, int items) {}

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
      var params = result.getParams();
      costs.put(
          new Case(
              Subject.valueOf(params.getParam("subject")),
              time.getLabel(),
              Integer.parseInt(params.getParam("items"))),
          new Cost(time.getScore(), time.getScoreError(), allocation.getScore()));
    }
    System.out.printf(
        "%n%-11s %-18s %8s %26s %14s %14s%n",
        "", "", "items", "us, 99.9% interval", "bytes", "JOSDK's speed");
    costs.forEach(
        (run, cost) ->
            System.out.printf(
                "%-11s %-18s %,8d %,12.1f +- %,10.1f %,14.0f %13.1fx%n",
                run.subject(),
                run.method(),
                run.items() == 0 ? run.subject().usualItems : run.items(),
                cost.micros(),
                cost.error(),
                cost.bytes(),
                ratio(run.subject(), run.method(), run.items())));
  }

  static void compare(Targets targets) throws RunnerException {
    Speed speed = new Speed(new OptionsBuilder());
    for (Subject subject : Subject.values()) {
      boolean builtIn = subject == Subject.DEPLOYMENT;
      speed.require(targets, new Case(subject, WITH_RECEIPT, 0), builtIn ? 8 : 4);
      speed.require(targets, new Case(subject, WITHOUT_RECEIPT, 0), builtIn ? 2 : 1.5);
    }
    for (String method : OURS) {
      targets.under(
          "share of JOSDK's allocation, DEPLOYMENT, " + method,
          speed.cost(Subject.DEPLOYMENT, method, 0).bytes()
              / speed.cost(Subject.DEPLOYMENT, JOSDK, 0).bytes(),
          1);
    }
  }

  static void grow(Targets targets) throws RunnerException {
    Speed speed = new Speed(new OptionsBuilder().param("items", "100", "1000", "10000").forks(2));
    for (Subject subject : Subject.values()) {
      for (String method : OURS) {
        for (int size : List.of(1_000, 10_000)) {
          targets.atMost(
              "time for each item at %,d against %,d, %s, %s"
                  .formatted(size, size / 10, subject, method),
              speed.cost(subject, method, size).micros()
                  / speed.cost(subject, method, size / 10).micros()
                  / 10,
              LINEAR);
        }
      }
      speed.require(targets, new Case(subject, WITH_RECEIPT, LARGEST), 1);
      speed.require(targets, new Case(subject, WITHOUT_RECEIPT, LARGEST), 1);
    }
  }

  /** It has no target, and JMH's own table is the result. */
  static void startCold() throws RunnerException {
    new Runner(
            new OptionsBuilder().include(ColdStart.class.getName()).shouldFailOnError(true).build())
        .run();
  }

  private void require(Targets targets, Case run, double ratio) {
    targets.atLeast(
        "times JOSDK's speed, %s, %s".formatted(run.subject(), run.method()),
        ratio(run.subject(), run.method(), run.items()),
        ratio);
  }

  private double ratio(Subject subject, String method, int items) {
    return cost(subject, JOSDK, items).micros() / cost(subject, method, items).micros();
  }

  private Cost cost(Subject subject, String method, int items) {
    return requireNonNull(costs.get(new Case(subject, method, items)));
  }
}

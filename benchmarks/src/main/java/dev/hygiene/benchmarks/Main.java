package dev.hygiene.benchmarks;

import java.util.Map;
import java.util.TreeMap;

/** Runs the benchmark that its argument names. */
public final class Main {
  private interface Benchmark {
    void run(Targets targets) throws Exception;
  }

  private static final Map<String, Benchmark> BENCHMARKS =
      new TreeMap<>(
          Map.of(
              "speed",
              Speed::compare,
              "growth",
              Speed::grow,
              "cold",
              targets -> Speed.startCold(),
              "receipts",
              ReceiptSize::run,
              "scale",
              Scale::run,
              "children",
              Families::run,
              "locks",
              Locks::run,
              "churn",
              Churn::run,
              "histories",
              RandomHistories::run,
              "edits",
              RandomEdits::run));

  private Main() {}

  /** Exits with 0 if every target holds, 1 if one does not, and 2 on a wrong argument. */
  public static void main(String[] args) throws Exception {
    Benchmark benchmark = args.length == 1 ? BENCHMARKS.get(args[0]) : null;
    if (benchmark == null) {
      System.err.println("Usage: benchmarks/run " + String.join("|", BENCHMARKS.keySet()));
      System.exit(2);
      return;
    }
    System.out.printf(
        "JDK %s, %d cores%n", Runtime.version(), Runtime.getRuntime().availableProcessors());
    Targets targets = new Targets();
    benchmark.run(targets);
    System.out.printf("%n%s", targets);
    System.exit(targets.allHold() ? 0 : 1);
  }
}

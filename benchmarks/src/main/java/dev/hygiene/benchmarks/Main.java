package dev.hygiene.benchmarks;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Runs the benchmark that its argument names. */
public final class Main {
  private interface Benchmark {
    void run(Targets targets) throws Exception;
  }

  private Main() {}

  private static Map<String, Benchmark> benchmarks(Pattern rows) {
    Map<String, Benchmark> byName = new TreeMap<>();
    byName.put("passes", targets -> Passes.run(targets, rows));
    byName.put("speed", Speed::compare);
    byName.put("growth", Speed::grow);
    byName.put("cold", targets -> ColdStart.run());
    byName.put("receipts", ReceiptSize::run);
    byName.put("secrets", UnrelatedSecrets::run);
    byName.put("scale", Scale::run);
    byName.put("children", ManyOwners::run);
    byName.put("locks", Locks::run);
    byName.put("churn", Churn::run);
    byName.put("diagnose", Diagnose::run);
    return byName;
  }

  /** Exits with 0 if every target holds, 1 if one does not, and 2 on a wrong argument. */
  public static void main(String[] args) throws Exception {
    boolean hasPattern = args.length == 2 && args[0].equals("passes");
    Map<String, Benchmark> benchmarks = benchmarks(Pattern.compile(hasPattern ? args[1] : ""));
    Benchmark benchmark = args.length == 1 || hasPattern ? benchmarks.get(args[0]) : null;
    if (benchmark == null) {
      System.err.println("Usage: benchmarks/run " + String.join("|", benchmarks.keySet()));
      System.err.println("       benchmarks/run passes PATTERN");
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

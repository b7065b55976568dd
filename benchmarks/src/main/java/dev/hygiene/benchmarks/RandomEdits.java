package dev.hygiene.benchmarks;

import dev.hygiene.benchmarks.edits.Edits;
import dev.hygiene.benchmarks.edits.Report;
import dev.hygiene.test.ControlPlane;

/** Looks for edits that neither land nor are rightly refused. SEED and PAIRS choose the range. */
final class RandomEdits {
  private RandomEdits() {}

  static void run(Targets targets) {
    long seed = Long.parseLong(System.getenv().getOrDefault("SEED", "0"));
    int pairs = Integer.parseInt(System.getenv().getOrDefault("PAIRS", "10000"));
    System.out.printf("%,d pairs, from seed %d%n", pairs, seed);
    try (ControlPlane plane = ControlPlane.start()) {
      long start = System.nanoTime();
      Report report = Edits.play(plane, seed, pairs, options -> options);
      System.out.println(report);
      targets.atMost("faults", report.faultyPairs(), 0);
      targets.atMost("skipped pairs", report.skipped(), Math.ceil(pairs / 50.0));
      targets.under("minutes", (System.nanoTime() - start) / 60e9, 10);
    }
  }
}

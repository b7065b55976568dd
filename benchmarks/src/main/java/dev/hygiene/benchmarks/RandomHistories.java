package dev.hygiene.benchmarks;

import dev.hygiene.benchmarks.histories.Histories;
import dev.hygiene.benchmarks.histories.Tally;
import dev.hygiene.test.ControlPlane;
import java.util.Optional;

/** Looks for a history in which the library breaks its promise. SEED and STEPS choose the range. */
final class RandomHistories {
  private RandomHistories() {}

  static void run(Targets targets) {
    long seed = Long.parseLong(System.getenv().getOrDefault("SEED", "0"));
    int steps = Integer.parseInt(System.getenv().getOrDefault("STEPS", "100000"));
    int count = Math.max(1, steps / Histories.STEPS_EACH);
    System.out.printf(
        "%,d histories of %d steps, from seed %d%n", count, Histories.STEPS_EACH, seed);
    try (ControlPlane plane = ControlPlane.start()) {
      long start = System.nanoTime();
      Tally tally = new Tally();
      Optional<String> fault = Histories.play(plane, seed, count, options -> options, tally);
      System.out.println(tally);
      fault.ifPresent(System.out::println);
      targets.atMost("faults", fault.stream().count(), 0);
      targets.under("minutes", (System.nanoTime() - start) / 60e9, 25);
    }
  }
}

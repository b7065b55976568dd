package dev.hygiene.random;

import dev.hygiene.random.edits.Edits;
import dev.hygiene.random.edits.Report;
import dev.hygiene.random.histories.Histories;
import dev.hygiene.random.histories.Tally;
import dev.hygiene.test.ControlPlane;
import java.util.List;
import java.util.Optional;

/**
 * Runs many more random histories or edits than the unit tests do. {@code benchmarks/run} starts
 * it. The environment variables SEED, and STEPS or PAIRS, choose the range of seeds. With
 * FAIL_FAST=true, the run ends at its first fault and does not shrink it.
 */
public final class Main {
  private static final long SEED = Long.parseLong(env("SEED", "0"));
  private static final boolean FAIL_FAST = Boolean.parseBoolean(env("FAIL_FAST", "false"));

  /** A limit that the run must keep. */
  private record Target(String name, double measured, long limit) {
    boolean holds() {
      return measured <= limit;
    }

    @Override
    public String toString() {
      String value = (measured == Math.rint(measured) ? "%,.0f" : "%,.2f").formatted(measured);
      return "%-6s %s: %s (at most %,d)"
          .formatted(holds() ? "holds" : "MISSED", name, value, limit);
    }
  }

  private Main() {}

  /** Exits with 0 if every target holds, 1 if one does not, and 2 on a wrong argument. */
  public static void main(String[] args) {
    if (args.length != 1 || !List.of("histories", "edits").contains(args[0])) {
      System.err.println("Usage: benchmarks/run histories|edits");
      System.exit(2);
    }
    System.out.printf(
        "JDK %s, %d cores%n", Runtime.version(), Runtime.getRuntime().availableProcessors());
    List<Target> targets;
    try (ControlPlane plane = ControlPlane.start()) {
      targets = args[0].equals("histories") ? histories(plane) : edits(plane);
    }
    System.out.println();
    targets.forEach(System.out::println);
    System.exit(targets.stream().allMatch(Target::holds) ? 0 : 1);
  }

  private static List<Target> histories(ControlPlane plane) {
    int count = Math.max(1, Integer.parseInt(env("STEPS", "100000")) / Histories.STEPS_EACH);
    System.out.printf(
        "%,d histories of %d steps, from seed %d%n", count, Histories.STEPS_EACH, SEED);
    long start = System.nanoTime();
    Tally tally = new Tally();
    Optional<String> fault =
        Histories.play(plane, SEED, count, options -> options, tally, !FAIL_FAST);
    System.out.println(tally);
    fault.ifPresent(System.out::println);
    return List.of(
        new Target("faults", fault.isPresent() ? 1 : 0, 0),
        new Target("minutes", minutesSince(start), 25));
  }

  private static List<Target> edits(ControlPlane plane) {
    int pairs = Integer.parseInt(env("PAIRS", "10000"));
    System.out.printf("%,d pairs, from seed %d%n", pairs, SEED);
    long start = System.nanoTime();
    Report report = Edits.play(plane, SEED, pairs, options -> options, FAIL_FAST);
    System.out.println(report);
    return List.of(
        new Target("faults", report.faultyPairs(), 0),
        new Target("skipped pairs", report.skipped(), (long) Math.ceil(pairs / 50.0)),
        new Target("minutes", minutesSince(start), 10));
  }

  private static double minutesSince(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 60e9;
  }

  private static String env(String name, String fallback) {
    return System.getenv().getOrDefault(name, fallback);
  }
}

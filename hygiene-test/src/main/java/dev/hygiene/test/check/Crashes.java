package dev.hygiene.test.check;

import dev.hygiene.test.Activity;
import dev.hygiene.test.GitOpsTool;
import dev.hygiene.test.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Kills the operator at each of its writes, and compares the end with that of an undisturbed run.
 */
final class Crashes {
  /** The end of a phase, and how many writes led there. */
  private record Outcome(State state, long writes) {}

  private final Bench bench;
  private final List<Outcome> created = new ArrayList<>();
  private final List<Outcome> edited = new ArrayList<>();

  Crashes(Bench bench) {
    this.bench = bench;
  }

  void play() {
    if (bench.step("crash:undisturbed-1", this::undisturbed)
        && bench.step("crash:undisturbed-2", this::undisturbed)) {
      crashIn("creation", created, (scenario, write) -> bench.start(scenario.crashAfter(write)));
      if (!bench.edit.isEmpty()) {
        crashIn(
            "edit",
            edited,
            (scenario, write) -> {
              bench.start(scenario);
              Move.of(bench, scenario, () -> Bench.apply(scenario.crashAfter(write), bench.edit));
            });
      }
    }
  }

  private void undisturbed() {
    try (Scenario scenario = bench.begin(GitOpsTool.FLUX_2)) {
      created.add(outcome(scenario, () -> bench.start(scenario)));
      if (!bench.edit.isEmpty()) {
        edited.add(outcome(scenario, () -> Bench.apply(scenario, bench.edit)));
      }
    }
  }

  private Outcome outcome(Scenario scenario, Supplier<Activity> phase) {
    long writes =
        phase.get().plus(bench.waitLonger(scenario)).writes().stream()
            .filter(Routine::isNoEvent)
            .count();
    return new Outcome(bench.state(scenario), writes);
  }

  private void crashIn(String phase, List<Outcome> undisturbed, BiConsumer<Scenario, Integer> run) {
    Expectation expectation =
        new Expectation(undisturbed.get(0).state(), undisturbed.get(1).state());
    long writes = Math.max(undisturbed.get(0).writes(), undisturbed.get(1).writes());
    IntStream.rangeClosed(1, (int) writes)
        .filter(write -> bench.wants("crash:" + phase + ":" + write))
        .forEach(
            write ->
                bench.step(
                    "crash:" + phase + ":" + write,
                    () -> {
                      try (Scenario scenario = bench.begin(GitOpsTool.FLUX_2)) {
                        run.accept(scenario, write);
                        if (!expectation.missedBy(bench.state(scenario)).isEmpty()) {
                          bench.waitLonger(scenario);
                        }
                        bench.find(
                            "Killed after write %d of the %s, the operator did not get to the same end."
                                .formatted(write, phase),
                            expectation.missedBy(bench.state(scenario)),
                            Cures.CRASH);
                      }
                    }));
  }
}

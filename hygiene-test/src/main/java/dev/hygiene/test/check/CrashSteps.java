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
 * The steps of {@link OperatorCheck#crash}: kills the operator at each of its writes, restarts it,
 * and compares the final state with that of a run without a crash.
 *
 * <p>Two undisturbed runs come first, to count the writes and to learn which values are random. If
 * the creation takes five writes, the steps are {@code crash:creation:1} to {@code
 * crash:creation:5}, each from scratch. An operator that skips its Secrets whenever its ConfigMap
 * exists fails the step that kills it between the two.
 */
final class CrashSteps {
  /** The state after a phase (the creation or the edit), and how many writes the phase took. */
  private record Outcome(ClusterState state, long writes) {}

  private final CheckContext context;
  private final List<Outcome> created = new ArrayList<>();
  private final List<Outcome> edited = new ArrayList<>();

  CrashSteps(CheckContext context) {
    this.context = context;
  }

  void run() {
    if (context.runStep("crash:undisturbed-1", this::runUndisturbed)
        && context.runStep("crash:undisturbed-2", this::runUndisturbed)) {
      crashAtEachWrite(
          "creation",
          created,
          (scenario, write) -> context.startOperator(scenario.crashAfter(write)));
      if (!context.edit.isEmpty()) {
        crashAtEachWrite(
            "edit",
            edited,
            (scenario, write) -> {
              context.startOperator(scenario);
              AppliedEdit.of(
                  context,
                  scenario,
                  () -> CheckContext.apply(scenario.crashAfter(write), context.edit));
            });
      }
    }
  }

  private void runUndisturbed() {
    try (Scenario scenario = context.newScenario(GitOpsTool.FLUX_2)) {
      created.add(outcome(scenario, () -> context.startOperator(scenario)));
      if (!context.edit.isEmpty()) {
        edited.add(outcome(scenario, () -> CheckContext.apply(scenario, context.edit)));
      }
    }
  }

  private Outcome outcome(Scenario scenario, Supplier<Activity> phase) {
    long writes = Review.pathsWritten(phase.get().plus(context.waitLonger(scenario))).size();
    return new Outcome(context.state(scenario), writes);
  }

  private void crashAtEachWrite(
      String phase, List<Outcome> undisturbed, BiConsumer<Scenario, Integer> runWithCrash) {
    ExpectedState expected =
        new ExpectedState(undisturbed.get(0).state(), undisturbed.get(1).state());
    long writes = Math.max(undisturbed.get(0).writes(), undisturbed.get(1).writes());
    IntStream.rangeClosed(1, (int) writes)
        .filter(write -> context.isSelected("crash:" + phase + ":" + write))
        .forEach(
            write ->
                context.runStep(
                    "crash:" + phase + ":" + write,
                    () -> {
                      try (Scenario scenario = context.newScenario(GitOpsTool.FLUX_2)) {
                        runWithCrash.accept(scenario, write);
                        if (!expected.mismatchesIn(context.state(scenario)).isEmpty()) {
                          context.review.outages(context.waitLonger(scenario));
                        }
                        context.addFindingIfNew(
                            "Killed after write %d of the %s, the operator did not get to the same end."
                                .formatted(write, phase),
                            expected.mismatchesIn(context.state(scenario)),
                            Cures.CRASH);
                      }
                    }));
  }
}

package dev.hygiene.test.check;

import dev.hygiene.test.Activity;
import dev.hygiene.test.Scenario;
import java.util.List;
import java.util.function.Supplier;

/**
 * A change to the user's objects, and what came of it. Config that it leaves stale in pods is a
 * finding.
 */
record Move(Bench bench, Scenario scenario, State before, Activity activity, State after) {
  static Move of(Bench bench, Scenario scenario, Supplier<Activity> change) {
    Move move =
        new Move(bench, scenario, bench.state(scenario), change.get(), bench.state(scenario));
    return move.staleConfig().isEmpty() ? move : move.prolonged();
  }

  /** The same move, after the operator has had more time. */
  Move prolonged() {
    Move move =
        new Move(
            bench,
            scenario,
            before,
            activity.plus(bench.waitLonger(scenario)),
            bench.state(scenario));
    bench.find(
        "Config that pods read changed, and nothing rolled.",
        move.staleConfig(),
        Cures.STALE_CONFIG);
    return move;
  }

  boolean changedAChild() {
    return !before.children().differencesTo(after.children()).isEmpty();
  }

  private List<String> staleConfig() {
    return new StaleConfig(before, after, bench.settings.reloaded).despite(activity.rollouts());
  }
}

package dev.hygiene.test.check;

import dev.hygiene.test.Activity;
import dev.hygiene.test.Scenario;
import java.util.List;
import java.util.function.Supplier;

/**
 * An edit of the user's objects, with the state before it, what the operator did, and the state
 * after it.
 */
record AppliedEdit(
    CheckContext context,
    Scenario scenario,
    ClusterState before,
    Activity activity,
    ClusterState after) {
  /**
   * Makes the edit. If it changes config that pods read and they do not roll, waits longer and then
   * reports a finding.
   */
  static AppliedEdit of(CheckContext context, Scenario scenario, Supplier<Activity> change) {
    AppliedEdit applied =
        new AppliedEdit(
            context, scenario, context.state(scenario), change.get(), context.state(scenario));
    return applied.staleConfig().isEmpty() ? applied : applied.afterLongerWait();
  }

  /**
   * The same edit after the operator has had more time. Reports a finding if pods still have stale
   * config.
   */
  AppliedEdit afterLongerWait() {
    AppliedEdit applied =
        new AppliedEdit(
            context,
            scenario,
            before,
            activity.plus(context.waitLonger(scenario)),
            context.state(scenario));
    context.addFindingIfNew(
        "Config that pods read changed, and nothing rolled.",
        applied.staleConfig(),
        Cures.STALE_CONFIG);
    return applied;
  }

  boolean changedAChild() {
    return !before.children().differencesTo(after.children()).isEmpty();
  }

  private List<String> staleConfig() {
    return new StaleConfig(before, after, context.settings.reloaded).staleKeys(activity.rollouts());
  }
}

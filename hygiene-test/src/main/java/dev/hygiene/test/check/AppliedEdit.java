package dev.hygiene.test.check;

import dev.hygiene.test.Activity;
import dev.hygiene.test.Scenario;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/**
 * An edit of the user's objects, with the state before it, what the operator did, and the state
 * after it.
 *
 * @param original the state before a series of edits, of which this is one. Undoing an earlier edit
 *     may delete a workload that only that edit had brought
 */
record AppliedEdit(
    CheckContext context,
    Scenario scenario,
    ClusterState original,
    ClusterState before,
    Activity activity,
    ClusterState after) {
  /**
   * Makes the edit, and reports its outages and rolls that came too early. If it changes config
   * that pods read and they do not roll, waits longer and then reports that too.
   */
  static AppliedEdit of(CheckContext context, Scenario scenario, Supplier<Activity> change) {
    return of(context, scenario, context.state(scenario), change);
  }

  static AppliedEdit of(
      CheckContext context, Scenario scenario, ClusterState original, Supplier<Activity> change) {
    ClusterState before = context.state(scenario);
    AppliedEdit applied =
        new AppliedEdit(context, scenario, original, before, change.get(), context.state(scenario));
    applied.reportOutagesAndEarlyRolls();
    return applied.leftStaleConfig() ? applied.afterLongerWait() : applied;
  }

  /**
   * The same edit after the operator has had more time. Reports a finding if pods still have stale
   * config.
   */
  AppliedEdit afterLongerWait() {
    Activity all = activity.plus(context.waitLonger(scenario));
    AppliedEdit applied =
        new AppliedEdit(context, scenario, original, before, all, context.state(scenario));
    applied.reportOutagesAndEarlyRolls();
    List<StaleConfig.StaleKey> stale = applied.staleConfig().staleKeys(replacedIn(all));
    context.addFindingIfNew(
        "Config that pods read changed, and nothing rolled.",
        stale.stream().map(applied.staleConfig()::describe).toList(),
        stale.stream().allMatch(key -> after.isUsers(key.config()))
            ? Cures.STALE_INPUT
            : Cures.STALE_CONFIG);
    return applied;
  }

  /**
   * Reports the workloads that the old version rolled for the same edit, and that still have their
   * pods. A workload is excused if all that changed for it is config that its pods reload.
   */
  AppliedEdit comparedWithOldVersion(String edit, Set<String> rolledThen) {
    AppliedEdit applied = lostRolls(rolledThen).isEmpty() ? this : afterLongerWait();
    context.addFindingIfNew(
        "What rolled under the old version no longer does.",
        applied.lostRolls(rolledThen).stream()
            .map(workload -> workload + " no longer rolls after " + edit)
            .toList(),
        Cures.LOST_ROLL);
    return applied;
  }

  /** The workloads that got new pods, by a roll or by an outage. */
  static Set<String> replacedIn(Activity activity) {
    Set<String> replaced = new TreeSet<>(activity.rollouts());
    activity.outages().forEach(outage -> replaced.add(outage.object()));
    return replaced;
  }

  boolean changedAChild() {
    return !before.children().differencesTo(after.children()).isEmpty();
  }

  boolean leftStaleConfig() {
    return !staleConfig().staleKeys(replacedIn(activity)).isEmpty();
  }

  private List<ClusterState.Key> lostRolls(Set<String> rolledThen) {
    return staleConfig()
        .keptPods(replacedIn(activity))
        .filter(workload -> rolledThen.contains(workload.toString()))
        .filter(workload -> !staleConfig().onlyReloads(workload))
        .toList();
  }

  private void reportOutagesAndEarlyRolls() {
    context.review.outages(
        activity, outage -> outage.what().equals("deleted") && !original.has(outage.object()));
    context.addFindingIfNew(
        "Pods rolled before the config that they read was written.",
        staleConfig().keysChangedAfterTheRoll(activity).stream()
            .map(staleConfig()::describe)
            .toList(),
        Cures.LATE_CONFIG);
  }

  private StaleConfig staleConfig() {
    return new StaleConfig(before, after, context.settings.reloaded);
  }
}

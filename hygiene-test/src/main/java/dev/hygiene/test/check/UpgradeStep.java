package dev.hygiene.test.check;

import static dev.hygiene.test.GitOpsTool.FLUX_2;

import dev.hygiene.test.Activity;
import dev.hygiene.test.Scenario;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * The step {@code upgrade}: an older version makes the children, and the operator takes them over.
 * That must roll nothing, and afterwards each change must still roll what it rolled before.
 *
 * <p>For example, the old version rolls a Deployment when {@code Secret/tls} changes. The new one
 * has lost its watch on Secrets, so the same change rolls nothing: a finding.
 */
record UpgradeStep(CheckContext context) {
  /** A change of the user's objects, and the workloads that it rolled under the old version. */
  private record OldRoll(Function<Scenario, Activity> change, Set<String> workloads) {}

  void run() {
    Map<String, OldRoll> oldRolls = playChangesUnderOldVersion();
    try (Scenario scenario = context.newScenario(FLUX_2)) {
      try {
        scenario.startProcess(context.settings.oldCommand);
      } catch (Scenario.NotSettledError e) {
        context.settings.progress.accept(
            "the old version does not settle, which is not held against the new one");
      }
      Activity takeover = context.startOperator(scenario).plus(context.waitLonger(scenario));
      context.addFindingIfNew(
          "The upgrade rolled pods.",
          takeover.rollouts().stream().map(name -> "upgrade " + name).toList(),
          takeover,
          Cures.forUpgrade(takeover));
      context.review.otherFaults(scenario, takeover);
      Activity restart = scenario.restartOperator();
      context.review.needlessWrites("after the upgrade and a restart", restart);
      context.review.otherFaults(scenario, restart);
      oldRolls.forEach(
          (name, old) ->
              AppliedEdit.of(context, scenario, () -> old.change().apply(scenario))
                  .comparedWithOldVersion(name, old.workloads()));
    }
  }

  /**
   * Plays the edit, and rotates each Secret and ConfigMap key by key. Those that no pod template
   * names count too, since an operator may pass their values on.
   */
  private Map<String, OldRoll> playChangesUnderOldVersion() {
    Map<String, OldRoll> rolls = new LinkedHashMap<>();
    try (Scenario scenario = context.newScenario(FLUX_2)) {
      Map<String, Function<Scenario, Activity>> changes = new LinkedHashMap<>();
      if (!context.edit.isEmpty()) {
        changes.put("the edit", any -> CheckContext.apply(any, context.edit));
      }
      for (var input : context.inputsIn(context.state(scenario)).entrySet()) {
        String name = input.getKey().toString();
        for (List<String> keys : RotateStep.rotationsOf(input.getValue())) {
          changes.put(
              "a change of " + name + " " + keys,
              any -> any.rotate(name, keys.toArray(String[]::new)));
        }
      }
      if (!changes.isEmpty()) {
        scenario.startProcess(context.settings.oldCommand);
      }
      changes.forEach(
          (name, change) ->
              rolls.put(name, new OldRoll(change, AppliedEdit.replacedIn(change.apply(scenario)))));
    } catch (AssertionError e) {
      context.settings.progress.accept(
          "the old version does not get through the changes, so not all rolls are compared");
    }
    return rolls;
  }
}

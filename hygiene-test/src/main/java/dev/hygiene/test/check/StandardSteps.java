package dev.hygiene.test.check;

import static dev.hygiene.test.GitOpsTool.ARGO_CD;
import static dev.hygiene.test.GitOpsTool.FLUX_1;
import static dev.hygiene.test.GitOpsTool.FLUX_2;
import static dev.hygiene.test.GitOpsTool.HELM;
import static dev.hygiene.test.GitOpsTool.HELM_4;
import static dev.hygiene.test.GitOpsTool.KUBECTL;

import dev.hygiene.test.Activity;
import dev.hygiene.test.GitOpsTool;
import dev.hygiene.test.RequestLog;
import dev.hygiene.test.Scenario;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The steps that every check runs: creation, restarts and GitOps syncs, and also an edit and an
 * upgrade if those were given.
 */
final class StandardSteps {
  // Two items in a random order match the previous run half of the time, so more restarts find
  // more. They continue while time remains, or up to the maximum if only this step was asked for.
  private static final int MIN_RESTARTS = 2;
  private static final int MAX_RESTARTS = 10;
  private static final Duration RESTART_TIME_BUDGET = Duration.ofSeconds(8);

  /**
   * Matches a line of output that reports an error: a word such as "failed" (but not "no error" or
   * "error: null"), the name of an exception class, or klog's error prefix.
   */
  private static final Pattern ERROR_LINE =
      Pattern.compile(
          "(?i:(?<!no )\\b(error|exception|fail(ed|ure)|fatal|panic|severe|traceback)\\b(?!\\W{1,3}(null|nil|none|false|0)\\b))|\\w(Error|Exception)\\b|^E\\d{4} ");

  private static final Pattern EVENT_PATH =
      Pattern.compile("/(api/v1|apis/events\\.k8s\\.io/\\w+)/namespaces/[^/]+/events(/.*)?");

  private final CheckContext context;

  StandardSteps(CheckContext context) {
    this.context = context;
  }

  /** Runs the steps, and returns whether the operator works well enough to explore or crash it. */
  boolean run() {
    List<ClusterState> afterIneffectiveEdit = new ArrayList<>();
    try (Scenario scenario = context.newScenario(FLUX_2)) {
      // The edit comes before the other tools have synced, because one tool's apply cannot remove a
      // field that another owns too.
      boolean works =
          context.runStep("settle", () -> settle(scenario))
              && runIfSelected("restarts", () -> restarts(scenario))
              && (context.edit.isEmpty()
                  || !(context.isSelected("edit") || context.isSelected("syncs"))
                  || context.runStep(
                      "edit", () -> edit(scenario).ifPresent(afterIneffectiveEdit::add)))
              && runIfSelected("syncs:flux", () -> syncs(scenario, FLUX_2, FLUX_1, KUBECTL, FLUX_2))
              && runIfSelected("syncs:argo-cd", () -> syncs(scenario, ARGO_CD, ARGO_CD, ARGO_CD))
              && runIfSelected("syncs:helm", () -> syncs(scenario, HELM, HELM, HELM_4, HELM_4));
      if (!works) {
        return false;
      }
    }
    return (afterIneffectiveEdit.isEmpty()
            || context.runStep(
                "edit:afresh", () -> compareWithFreshCreation(afterIneffectiveEdit.get(0))))
        && (context.settings.oldCommand.isEmpty() || runIfSelected("upgrade", this::upgrade));
  }

  private boolean runIfSelected(String name, Runnable body) {
    return !context.isSelected(name) || context.runStep(name, body);
  }

  private void settle(Scenario scenario) {
    reportOtherFaults(scenario, context.startOperator(scenario).plus(context.waitLonger(scenario)));
  }

  private void restarts(Scenario scenario) {
    long deadline = System.nanoTime() + RESTART_TIME_BUDGET.toNanos();
    Activity all = scenario.restartOperator();
    List<String> errors = errorsOf(scenario);
    int minimum = context.settings.only.isEmpty() ? MIN_RESTARTS : MAX_RESTARTS;
    for (int i = 1; i < minimum || (i < MAX_RESTARTS && System.nanoTime() < deadline); i++) {
      all = all.plus(scenario.restartOperator());
      errors = errors.isEmpty() ? errors : errorsOf(scenario);
    }
    context.addFindingIfNew(
        "The operator keeps failing: it reported an error after every restart.",
        errors,
        Cures.ERRORS);
    reportNeedlessWrites(scenario, "after a restart", all);
  }

  /** The operator's output from the first line that reports an error; empty if none does. */
  private List<String> errorsOf(Scenario scenario) {
    Predicate<String> isError =
        ERROR_LINE.asPredicate().and(context.settings.ignoredErrors.negate());
    return scenario.output().stream().dropWhile(isError.negate()).distinct().toList();
  }

  /** Applies the edit. Returns the resulting state if no child changed, and otherwise empty. */
  private Optional<ClusterState> edit(Scenario scenario) {
    AppliedEdit applied =
        AppliedEdit.of(context, scenario, () -> CheckContext.apply(scenario, context.edit));
    if (!applied.changedAChild()) {
      applied = applied.afterLongerWait();
    }
    reportOtherFaults(scenario, applied.activity());
    return applied.changedAChild() ? Optional.empty() : Optional.of(applied.after());
  }

  /**
   * Checks an edit that changed no child. That is correct only if applying the edited manifests
   * from scratch gives the same children.
   */
  private void compareWithFreshCreation(ClusterState afterEdit) {
    Supplier<ClusterState> create =
        () -> {
          try (Scenario scenario = context.newScenario(FLUX_2)) {
            CheckContext.apply(scenario, context.edit);
            context.startOperator(scenario);
            return context.state(scenario).children();
          }
        };
    context.addFindingIfNew(
        "The edit changed no child, but the same manifests give other children when they are new.",
        new ExpectedState(create.get(), create.get()).mismatchesIn(afterEdit.children()),
        Cures.MISSED_EDIT);
  }

  private void syncs(Scenario scenario, GitOpsTool... tools) {
    // churn() ends with a restart, because an operator that reconciles only new generations sees
    // changed labels only when it starts.
    reportNeedlessWrites(
        scenario, "when a tool synced unchanged manifests", scenario.churn(tools.length, tools));
  }

  private void upgrade() {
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
          Cures.UPGRADE);
      reportOtherFaults(scenario, takeover);
      reportNeedlessWrites(scenario, "after the upgrade and a restart", scenario.restartOperator());
    }
  }

  private void reportNeedlessWrites(Scenario scenario, String when, Activity activity) {
    List<String> writes =
        activity.writes().stream()
            .filter(StandardSteps::isNotEvent)
            .map(RequestLog.Request::path)
            .toList();
    if (!writes.isEmpty()) {
      context.addFindingIfNew(
          "The operator "
              + (activity.rollouts().isEmpty() ? "wrote " : "rolled pods ")
              + when
              + ".",
          Stream.of(writes, activity.changes(), activity.copiedStamps(), activity.alterations())
              .flatMap(List::stream)
              .map(String::valueOf)
              .toList(),
          activity,
          Cures.forNeedlessWrites(activity));
    }
    reportOtherFaults(scenario, activity);
  }

  /**
   * Reports what is wrong even in a step that is expected to write: copied stamps, changes to the
   * user's objects, and failures that last.
   */
  private void reportOtherFaults(Scenario scenario, Activity activity) {
    context.addFindingIfNew(
        "A tool's stamp was copied to a child.", activity.copiedStamps(), activity, Cures.STAMPS);
    context.addFindingIfNew(
        "The operator altered the user's document.",
        activity.alterations(),
        activity,
        Cures.ALTERATIONS);
    if (!activity.failures().isEmpty()) {
      List<String> failures = context.waitLonger(scenario).failures();
      if (!failures.isEmpty()) {
        throw scenario.failure("The operator does not work.\n" + String.join("\n", failures));
      }
    }
  }

  /**
   * Events do not count as needless writes, since many operators emit one when they start or become
   * leader.
   */
  static boolean isNotEvent(RequestLog.Request write) {
    return !EVENT_PATH.matcher(write.path()).matches();
  }
}

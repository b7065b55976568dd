package dev.hygiene.test.check;

import static dev.hygiene.test.GitOpsTool.ARGO_CD;
import static dev.hygiene.test.GitOpsTool.FLUX_1;
import static dev.hygiene.test.GitOpsTool.FLUX_2;
import static dev.hygiene.test.GitOpsTool.FLUX_2_EARLY;
import static dev.hygiene.test.GitOpsTool.HELM;
import static dev.hygiene.test.GitOpsTool.HELM_4;
import static dev.hygiene.test.GitOpsTool.KUBECTL;

import dev.hygiene.test.Activity;
import dev.hygiene.test.GitOpsTool;
import dev.hygiene.test.Scenario;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The steps that every check runs: creation, restarts, rotated inputs, GitOps syncs and deletion,
 * and also an edit and an upgrade if those were given.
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

  private static final String AT_A_SYNC = "when a tool synced unchanged manifests";
  private static final String OLD_FLUX = "syncs:old-flux";
  private static final String ONLY_OLD_TOOLS =
      "Only an old tool causes this: Flux 1, or Flux 2 from before June 2021.";

  private final CheckContext context;
  private final Review review;

  /** The paths that were written and the workloads that rolled, without an old tool's doing. */
  private final Set<String> noiseToday = new HashSet<>();

  private boolean copiesStampsToday;

  StandardSteps(CheckContext context) {
    this.context = context;
    this.review = context.review;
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
                  || Stream.of("edit", "rotate", "syncs", "delete").noneMatch(context::isSelected)
                  || context.runStep(
                      "edit", () -> edit(scenario).ifPresent(afterIneffectiveEdit::add)))
              && runIfSelected("rotate", new RotateStep(context, scenario)::run)
              && syncs(scenario, "syncs:flux", FLUX_2, KUBECTL, FLUX_2)
              && syncs(scenario, "syncs:argo-cd", ARGO_CD, ARGO_CD)
              && syncs(scenario, "syncs:helm", HELM, HELM, HELM_4, HELM_4)
              && (!context.isSelected(OLD_FLUX)
                  || context.runStep(OLD_FLUX, ONLY_OLD_TOOLS, () -> syncsOfOldFlux(scenario)))
              && runIfSelected("delete", new DeleteStep(context, scenario)::run);
      if (!works) {
        return false;
      }
    }
    return (afterIneffectiveEdit.isEmpty()
            || context.runStep(
                "edit:afresh", () -> compareWithFreshCreation(afterIneffectiveEdit.get(0))))
        && (context.settings.oldCommand.isEmpty()
            || runIfSelected("upgrade", new UpgradeStep(context)::run));
  }

  private boolean runIfSelected(String name, Runnable body) {
    return !context.isSelected(name) || context.runStep(name, body);
  }

  private void settle(Scenario scenario) {
    review.otherFaults(
        scenario, context.startOperator(scenario).plus(context.waitLonger(scenario)));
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
    expectQuiet(scenario, "after a restart", all);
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
    review.otherFaults(scenario, applied.activity());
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

  /** Today's tools also run before the old ones, to tell what only those cause. */
  private boolean syncs(Scenario scenario, String step, GitOpsTool... tools) {
    return !(context.isSelected(step) || context.isSelected(OLD_FLUX))
        || context.runStep(step, () -> expectQuiet(scenario, AT_A_SYNC, churn(scenario, tools)));
  }

  private void syncsOfOldFlux(Scenario scenario) {
    Activity activity = churn(scenario, FLUX_1, FLUX_2_EARLY, FLUX_2_EARLY);
    if (!noiseToday.containsAll(noiseIn(activity))) {
      review.needlessWrites(AT_A_SYNC, activity);
    }
    if (copiesStampsToday) {
      review.faultsBesideStamps(scenario, activity);
    } else {
      review.otherFaults(scenario, activity);
    }
  }

  /**
   * The syncs end with a restart, because an operator that reconciles only new generations sees
   * changed labels only when it starts.
   */
  private static Activity churn(Scenario scenario, GitOpsTool... tools) {
    return scenario.churn(tools.length, tools);
  }

  private void expectQuiet(Scenario scenario, String when, Activity activity) {
    noiseToday.addAll(noiseIn(activity));
    copiesStampsToday |= !activity.copiedStamps().isEmpty();
    review.needlessWrites(when, activity);
    review.otherFaults(scenario, activity);
  }

  private static List<String> noiseIn(Activity activity) {
    return Stream.concat(Review.pathsWritten(activity).stream(), activity.rollouts().stream())
        .toList();
  }
}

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

/** What happens to every operator: creation, restarts, an edit, GitOps syncs and an upgrade. */
final class Routine {
  // Two things in a random order come out alike every other time, so restarts go on while they are
  // cheap, or are all that was asked for.
  private static final int MIN_RESTARTS = 2;
  private static final int MAX_RESTARTS = 10;
  private static final Duration FOR_RESTARTS = Duration.ofSeconds(8);

  private static final Pattern ERROR =
      Pattern.compile(
          "(?i:(?<!no )\\b(error|exception|fail(ed|ure)|fatal|panic|severe|traceback)\\b(?!\\W{1,3}(null|nil|none|false|0)\\b))|\\w(Error|Exception)\\b|^E\\d{4} ");
  private static final Pattern EVENTS =
      Pattern.compile("/(api/v1|apis/events\\.k8s\\.io/\\w+)/namespaces/[^/]+/events(/.*)?");

  private final Bench bench;

  Routine(Bench bench) {
    this.bench = bench;
  }

  /** Says whether the operator works well enough for further steps. */
  boolean play() {
    List<State> unmoved = new ArrayList<>();
    try (Scenario scenario = bench.begin(FLUX_2)) {
      // The edit comes while only one tool has applied, since a field that two own cannot be
      // removed.
      boolean works =
          bench.step("settle", () -> settle(scenario))
              && step("restarts", () -> restarts(scenario))
              && (bench.edit.isEmpty()
                  || !(bench.wants("edit") || bench.wants("syncs"))
                  || bench.step("edit", () -> edit(scenario).ifPresent(unmoved::add)))
              && step("syncs:flux", () -> syncs(scenario, FLUX_2, FLUX_1, KUBECTL, FLUX_2))
              && step("syncs:argo-cd", () -> syncs(scenario, ARGO_CD, ARGO_CD, ARGO_CD))
              && step("syncs:helm", () -> syncs(scenario, HELM, HELM, HELM_4, HELM_4));
      if (!works) {
        return false;
      }
    }
    return (unmoved.isEmpty() || bench.step("edit:afresh", () -> createEdited(unmoved.get(0))))
        && (bench.settings.oldCommand.isEmpty() || step("upgrade", this::upgrade));
  }

  private boolean step(String name, Runnable body) {
    return !bench.wants(name) || bench.step(name, body);
  }

  private void settle(Scenario scenario) {
    findHarm(scenario, bench.start(scenario).plus(bench.waitLonger(scenario)));
  }

  private void restarts(Scenario scenario) {
    long end = System.nanoTime() + FOR_RESTARTS.toNanos();
    Activity all = scenario.restartOperator();
    List<String> errors = errorsOf(scenario);
    int least = bench.settings.only.isEmpty() ? MIN_RESTARTS : MAX_RESTARTS;
    for (int i = 1; i < least || (i < MAX_RESTARTS && System.nanoTime() < end); i++) {
      all = all.plus(scenario.restartOperator());
      errors = errors.isEmpty() ? errors : errorsOf(scenario);
    }
    bench.find(
        "The operator keeps failing: it reported an error after every restart.",
        errors,
        Cures.ERRORS);
    findNoise(scenario, "after a restart", all);
  }

  /** The output from the first line on that tells of an error. */
  private List<String> errorsOf(Scenario scenario) {
    Predicate<String> isError = ERROR.asPredicate().and(bench.settings.ignoredErrors.negate());
    return scenario.output().stream().dropWhile(isError.negate()).distinct().toList();
  }

  /** Returns the state if the edit changed no child. */
  private Optional<State> edit(Scenario scenario) {
    Move move = Move.of(bench, scenario, () -> Bench.apply(scenario, bench.edit));
    if (!move.changedAChild()) {
      move = move.prolonged();
    }
    findHarm(scenario, move.activity());
    return move.changedAChild() ? Optional.empty() : Optional.of(move.after());
  }

  /**
   * An edit may rightly change nothing. If so, children that are made from the edited manifests are
   * the same.
   */
  private void createEdited(State afterEdit) {
    Supplier<State> create =
        () -> {
          try (Scenario scenario = bench.begin(FLUX_2)) {
            Bench.apply(scenario, bench.edit);
            bench.start(scenario);
            return bench.state(scenario).children();
          }
        };
    bench.find(
        "The edit changed no child, but the same manifests give other children when they are new.",
        new Expectation(create.get(), create.get()).missedBy(afterEdit.children()),
        Cures.MISSED_EDIT);
  }

  private void syncs(Scenario scenario, GitOpsTool... tools) {
    // An operator that waits for a new generation looks at labels only when it starts.
    findNoise(
        scenario, "when a tool synced unchanged manifests", scenario.churn(tools.length, tools));
  }

  private void upgrade() {
    try (Scenario scenario = bench.begin(FLUX_2)) {
      try {
        scenario.startProcess(bench.settings.oldCommand);
      } catch (Scenario.NotSettledError e) {
        bench.settings.progress.accept(
            "the old version does not settle, which is not held against the new one");
      }
      Activity takeover = bench.start(scenario).plus(bench.waitLonger(scenario));
      bench.find(
          "The upgrade rolled pods.",
          takeover.rollouts().stream().map(name -> "upgrade " + name).toList(),
          takeover,
          Cures.UPGRADE);
      findHarm(scenario, takeover);
      findNoise(scenario, "after the upgrade and a restart", scenario.restartOperator());
    }
  }

  private void findNoise(Scenario scenario, String when, Activity activity) {
    List<String> writes =
        activity.writes().stream()
            .filter(Routine::isNoEvent)
            .map(RequestLog.Request::path)
            .toList();
    if (!writes.isEmpty()) {
      bench.find(
          "The operator "
              + (activity.rollouts().isEmpty() ? "wrote " : "rolled pods ")
              + when
              + ".",
          Stream.of(writes, activity.changes(), activity.copiedStamps(), activity.alterations())
              .flatMap(List::stream)
              .map(String::valueOf)
              .toList(),
          activity,
          Cures.forNoise(activity));
    }
    findHarm(scenario, activity);
  }

  /** What is wrong even where writes are called for. */
  private void findHarm(Scenario scenario, Activity activity) {
    bench.find(
        "A tool's stamp was copied to a child.", activity.copiedStamps(), activity, Cures.STAMPS);
    bench.find(
        "The operator altered the user's document.",
        activity.alterations(),
        activity,
        Cures.ALTERATIONS);
    if (!activity.failures().isEmpty()) {
      List<String> failures = bench.waitLonger(scenario).failures();
      if (!failures.isEmpty()) {
        throw scenario.failure("The operator does not work.\n" + String.join("\n", failures));
      }
    }
  }

  /** Many operators announce their start, or their election, in an Event. */
  static boolean isNoEvent(RequestLog.Request write) {
    return !EVENTS.matcher(write.path()).matches();
  }
}

package dev.hygiene.test.check;

import java.util.ArrayList;
import java.util.List;

/** The names of the steps, and how {@link OperatorCheck#only} selects among them. */
final class StepNames {
  private static final List<String> ALWAYS =
      List.of(
          "settle",
          "restarts",
          "rotate",
          "syncs:flux",
          "syncs:argo-cd",
          "syncs:helm",
          "syncs:old-flux",
          "delete");

  private StepNames() {}

  /**
   * Whether a name is the step's own or that of its group. For example, {@code crash} covers {@code
   * crash:edit:2}, and {@code explore:Site.spec.env} covers {@code explore:Site.spec.env.probe}.
   */
  static boolean covers(String name, String step) {
    return step.equals(name)
        || (step.startsWith(name) && ":.[".indexOf(step.charAt(name.length())) >= 0);
  }

  /**
   * Refuses a selection that can match no step. How many writes there are to crash at shows only
   * when the operator has run.
   */
  static void requireSelectable(Settings settings, List<String> explorationSteps) {
    List<String> steps = new ArrayList<>(ALWAYS);
    if (!settings.edit.isEmpty()) {
      steps.addAll(List.of("edit", "edit:afresh"));
    }
    if (!settings.oldCommand.isEmpty()) {
      steps.add("upgrade");
    }
    if (settings.crash) {
      steps.addAll(List.of("crash:undisturbed-1", "crash:undisturbed-2", "crash:creation:N"));
    }
    if (settings.crash && !settings.edit.isEmpty()) {
      steps.add("crash:edit:N");
    }
    List<String> shown = List.copyOf(steps);
    steps.addAll(explorationSteps);
    String wanted = settings.only.replaceFirst("^(crash:\\w+):[1-9]\\d*$", "$1:N");
    if (!wanted.isEmpty() && steps.stream().noneMatch(step -> covers(wanted, step))) {
      throw new IllegalArgumentException(
          "There is no step %s. With these options there are %s%s. --edit, --upgrade-from, --explore and --crash add more."
              .formatted(
                  settings.only,
                  String.join(", ", shown),
                  explorationSteps.isEmpty()
                      ? ""
                      : ", and fields such as " + explorationSteps.get(0)));
    }
  }
}

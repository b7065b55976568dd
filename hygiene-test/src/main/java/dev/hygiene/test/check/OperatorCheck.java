package dev.hygiene.test.check;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Runs an operator as a process on a control plane of its own, and finds needless writes, needless
 * or missing rollouts, and signs that it does not work. It always tests creation, restarts and
 * GitOps syncs; the methods here add more steps. Each path is a YAML or JSON file, or a folder of
 * them. Not thread-safe.
 */
public final class OperatorCheck {
  private final Settings settings;

  private OperatorCheck(Settings settings) {
    this.settings = settings;
  }

  /**
   * A check of the operator that this command starts. It must find its cluster through {@code
   * KUBECONFIG}.
   */
  public static OperatorCheck of(List<String> command) {
    return new OperatorCheck(new Settings(command));
  }

  /** Adds CRDs to install. */
  public OperatorCheck crds(Path path) {
    settings.crds.add(path);
    return this;
  }

  /** Adds manifests for the operator to act on. */
  public OperatorCheck apply(Path path) {
    settings.manifests.add(path);
    return this;
  }

  /**
   * Adds edited manifests. They are all applied in one step, each replacing the manifest of the
   * same kind and name.
   */
  public OperatorCheck edit(Path path) {
    settings.edit.add(path);
    return this;
  }

  /** Also changes each field of the user's custom resources in turn, and puts it back. */
  public OperatorCheck explore() {
    settings.explore = true;
    return this;
  }

  /**
   * Also kills the process at each of its writes, and compares the final state with that of a run
   * without a crash.
   */
  public OperatorCheck crash() {
    settings.crash = true;
    return this;
  }

  /**
   * Also lets an older version make the children, and expects the operator to take them over
   * without a rollout.
   */
  public OperatorCheck upgradeFrom(List<String> oldCommand) {
    settings.oldCommand = List.copyOf(oldCommand);
    return this;
  }

  /**
   * Runs only the {@linkplain Finding#step step} of this name, or the steps of a group such as
   * {@code crash:edit}.
   */
  public OperatorCheck only(String step) {
    settings.only = step;
    return this;
  }

  /**
   * Declares that running pods reload a ConfigMap or Secret, so that a change to it needs no
   * rollout. An operator can declare this itself, with the annotation {@code
   * hygiene.dev/reloaded-keys}.
   *
   * @param input {@code NAME} or {@code NAME/KEY}
   */
  public OperatorCheck reloads(String input) {
    settings.reloaded.add(input);
    return this;
  }

  /**
   * Does not treat lines of the operator's output as errors if they contain a match of this
   * pattern.
   */
  public OperatorCheck ignoreErrors(Pattern pattern) {
    settings.ignoredErrors = settings.ignoredErrors.or(pattern.asPredicate());
    return this;
  }

  /** See {@link dev.hygiene.test.Scenario#expectNoChildren}. */
  public OperatorCheck expectNoChildren() {
    settings.expectsChildren = false;
    return this;
  }

  /** See {@link dev.hygiene.test.Scenario#quietTime}; one second by default. */
  public OperatorCheck quietTime(Duration time) {
    settings.quietTime = time;
    return this;
  }

  /** See {@link dev.hygiene.test.Scenario#timeLimit}; 30 seconds by default. */
  public OperatorCheck timeLimit(Duration time) {
    settings.timeLimit = time;
    return this;
  }

  /** Sets a listener that receives a line of text as each step begins. */
  public OperatorCheck progress(Consumer<String> listener) {
    settings.progress = listener;
    return this;
  }

  /**
   * Runs the check, and then stops the operator and the control plane. Problems with the operator
   * are returned in the report, and not thrown.
   *
   * @throws RuntimeException if the check cannot run, as for a malformed manifest or a command that
   *     does not exist
   */
  public Report run() {
    try (CheckContext context = new CheckContext(settings)) {
      if (new StandardSteps(context).run()) {
        if (settings.explore && context.isSelected("explore")) {
          new Exploration(context).run();
        }
        if (settings.crash && context.isSelected("crash")) {
          new CrashSteps(context).run();
        }
      }
      return context.report();
    }
  }
}

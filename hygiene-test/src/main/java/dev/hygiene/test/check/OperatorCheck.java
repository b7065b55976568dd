package dev.hygiene.test.check;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Runs an operator's process on a control plane of its own, and finds its needless writes, its
 * needless or missing rollouts, and signs that it does not work. It always plays creation, restarts
 * and GitOps syncs; the methods here add more. A path is a file or a folder, of YAML or JSON. Not
 * thread-safe.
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

  /** Adds to the user's manifests. */
  public OperatorCheck apply(Path path) {
    settings.manifests.add(path);
    return this;
  }

  /** Adds to the manifests that take the place of their namesakes, as one real edit. */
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
   * Also kills the process at each of its writes, and compares the end with that of an undisturbed
   * run.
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
   * Says that running pods take in changes to a ConfigMap or Secret, so that those need no rollout.
   * An operator can say so itself, with the annotation {@code hygiene.dev/reloaded-keys}.
   *
   * @param input {@code NAME} or {@code NAME/KEY}
   */
  public OperatorCheck reloads(String input) {
    settings.reloaded.add(input);
    return this;
  }

  /** Lines of the operator's output in which this is found are no sign of failure. */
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

  /** Is given a line as each step begins. */
  public OperatorCheck progress(Consumer<String> listener) {
    settings.progress = listener;
    return this;
  }

  /**
   * Runs the check, and ends the process and the servers. What is wrong with the operator is in the
   * report.
   *
   * @throws RuntimeException if the check cannot run, as for a malformed manifest or a command that
   *     does not exist
   */
  public Report run() {
    try (Bench bench = new Bench(settings)) {
      if (new Routine(bench).play()) {
        if (settings.explore && bench.wants("explore")) {
          new Exploration(bench).play();
        }
        if (settings.crash && bench.wants("crash")) {
          new Crashes(bench).play();
        }
      }
      return bench.report();
    }
  }
}

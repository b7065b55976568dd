package dev.hygiene.test.check;

import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.test.internal.ObjectNames;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Runs an operator as a process on a control plane of its own, and finds needless writes, needless
 * or missing rollouts, outages, and signs that it does not work. It always tests creation,
 * restarts, rotated inputs, GitOps syncs and deletion; the methods here add more steps. Each path
 * is a YAML or JSON file, or a folder of them. Not thread-safe.
 *
 * <p>{@code docs/check.md} describes the steps, and {@code docs/internals/test-kit.md} has their
 * details.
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

  /**
   * Runs the operator with only the rights that the roles and bindings in these manifests give it.
   * Whatever the server forbids is a finding.
   *
   * <p>Give the manifests that deploy the operator. It runs as the service account that they bind,
   * with that account's namespace as its default. If they bind several accounts, it is the one that
   * the operator's Deployment uses. If they bind none, an account is created and bound to all the
   * roles. An aggregated ClusterRole, such as {@code edit}, grants nothing here, because no
   * controller fills it.
   */
  public OperatorCheck role(Path path) {
    settings.roles.add(path);
    return this;
  }

  /**
   * Also changes each field of the user's custom resources in turn, removes it if it is optional,
   * and puts it back. Of each kind, only the largest manifest is explored. At most 150 fields are
   * tried; {@link #explore(String)} reaches the others.
   */
  public OperatorCheck explore() {
    return explore("");
  }

  /**
   * As {@link #explore()}, for some fields only. Several calls add up.
   *
   * @param scope a kind, a path or both: {@code Kafka}, {@code .spec.storage} or {@code
   *     Kafka.spec.storage}
   */
  public OperatorCheck explore(String scope) {
    settings.exploredScopes.add(scope);
    return this;
  }

  /**
   * Also kills the process at each of its writes during the creation and the edit, and compares the
   * final state with that of a run without a crash. Values that differ between two such runs, such
   * as generated passwords, need only be present.
   */
  public OperatorCheck crash() {
    settings.crash = true;
    return this;
  }

  /**
   * Also lets an older version make the children, and expects the operator to take them over
   * without a rollout, and to roll for every change for which the older version did.
   */
  public OperatorCheck upgradeFrom(List<String> oldCommand) {
    settings.oldCommand = List.copyOf(oldCommand);
    return this;
  }

  /**
   * Runs only the {@linkplain Finding#step step} of this name, or the steps of a group such as
   * {@code crash:edit}. The steps that lead up to it run too.
   */
  public OperatorCheck only(String step) {
    settings.only = step;
    return this;
  }

  /**
   * Declares that running pods reload a ConfigMap or Secret, so that a change to it needs no
   * rollout. An operator can declare this itself, by listing the keys, separated by commas, in that
   * object's annotation {@code hygiene.dev/reloaded-keys}.
   *
   * @param input {@code NAME} or {@code NAME/KEY}
   */
  public OperatorCheck reloads(String input) {
    if (!input.matches("[a-z0-9.-]+(/[\\w.-]+)?")) {
      throw new IllegalArgumentException(
          "%s is no ConfigMap or Secret that pods reload. Give NAME or NAME/KEY, without a kind."
              .formatted(Text.value(input)));
    }
    settings.reloaded.add(input);
    return this;
  }

  /**
   * Declares that the operator deletes or replaces these objects on purpose, so that it is no
   * outage. An operator can declare this itself, with the annotation {@code
   * hygiene.dev/expect-deletion: "true"}.
   *
   * @param objects a kind and a name in which {@code *} is any text, such as {@code
   *     Deployment/*-ui}
   */
  public OperatorCheck expectDeletion(String objects) {
    settings.expectedDeletions = settings.expectedDeletions.or(ObjectNames.matching(objects));
    return this;
  }

  /**
   * Declares that these children stay on purpose when they are no longer wanted. An operator can
   * declare this itself, with the label or annotation {@code hygiene.dev/retained: "true"}.
   *
   * @param objects as for {@link #expectDeletion}
   */
  public OperatorCheck retains(String objects) {
    settings.retained = settings.retained.or(ObjectNames.matching(objects));
    return this;
  }

  /**
   * Does not treat lines of the operator's output as errors if they contain a match of this
   * pattern. Otherwise it is a finding if the operator prints an error after every restart.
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
      Exploration exploration = new Exploration(context);
      StepNames.requireSelectable(settings, exploration.stepNames());
      context.start();
      if (new StandardSteps(context).run()) {
        exploration.run();
        if (settings.crash && context.isSelected("crash")) {
          new CrashSteps(context).run();
        }
      }
      return context.report();
    }
  }
}

package dev.hygiene.test.check;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.test.Activity;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.GitOpsTool;
import dev.hygiene.test.Scenario;
import dev.hygiene.test.internal.Manifests;
import dev.hygiene.test.internal.Rest;
import dev.hygiene.test.internal.plane.Crds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the steps of one check share: the control plane, the user's manifests, and the findings so
 * far.
 */
final class CheckContext implements AutoCloseable {
  /**
   * Before reporting that something did not happen, the check waits this many times the quiet time.
   */
  private static final int LONG_WAIT_FACTOR = 4;

  final Settings settings;
  final List<Map<String, Object>> manifests;
  final List<Map<String, Object>> edit;

  private final ControlPlane plane;
  private final List<String> steps = new ArrayList<>();
  private final List<Finding> findings = new ArrayList<>();
  private final List<String> restartMap = new ArrayList<>();
  private final Set<String> reportedEvidence = new HashSet<>();

  CheckContext(Settings settings) {
    this.settings = settings;
    List<Map<String, Object>> crds = read(settings.crds);
    manifests = read(settings.manifests);
    edit = read(settings.edit);
    if (manifests.stream().allMatch(Crds::isCrd)) {
      throw new IllegalArgumentException(
          "There is no object to apply. Give a manifest for the operator to act on.");
    }
    if (!crds.isEmpty() && crds.stream().noneMatch(Crds::isCrd)) {
      throw new IllegalArgumentException(settings.crds + " holds no CustomResourceDefinition.");
    }
    settings.progress.accept("starting a control plane");
    plane = ControlPlane.start();
    try {
      crds.stream().filter(Crds::isCrd).forEach(new Crds(rest())::install);
    } catch (RuntimeException e) {
      plane.close();
      throw e;
    }
  }

  Rest rest() {
    return new Rest(plane.client());
  }

  /**
   * A scenario in which the manifests are applied, and no operator runs yet. Scenarios share the
   * control plane, so close each one before creating the next.
   */
  Scenario newScenario(GitOpsTool tool) {
    Scenario scenario =
        Scenario.alone(plane)
            .readyWorkloads()
            .quietTime(settings.quietTime)
            .timeLimit(settings.timeLimit)
            .applyWith(tool);
    if (!settings.expectsChildren) {
      scenario.expectNoChildren();
    }
    apply(scenario, manifests);
    return scenario;
  }

  static Activity apply(Scenario scenario, List<Map<String, Object>> objects) {
    return scenario.applyYaml(Json.write(Map.of("kind", "List", "items", objects)));
  }

  Activity startOperator(Scenario scenario) {
    return scenario.startProcess(settings.command);
  }

  /** Waits again with a longer quiet time, in case the operator is only slow. */
  Activity waitLonger(Scenario scenario) {
    try {
      return scenario.quietTime(settings.quietTime.multipliedBy(LONG_WAIT_FACTOR)).settle();
    } finally {
      scenario.quietTime(settings.quietTime);
    }
  }

  ClusterState state(Scenario scenario) {
    return ClusterState.of(
        scenario.objects(), Stream.concat(manifests.stream(), edit.stream()).toList());
  }

  /**
   * Whether {@link OperatorCheck#only} selects this step or group of steps. For example, {@code
   * crash:edit} selects {@code crash}, which contains it, and {@code crash:edit:2}, which is part
   * of it.
   */
  boolean isSelected(String step) {
    String only = settings.only;
    return only.isEmpty() || (only + ":").startsWith(step + ":") || step.startsWith(only + ":");
  }

  /**
   * Runs a step. If it throws an {@link AssertionError}, as when the operator exits or does not
   * settle, adds that as a finding and returns false.
   */
  boolean runStep(String name, Runnable body) {
    steps.add(name);
    settings.progress.accept(name);
    try {
      body.run();
      return true;
    } catch (AssertionError e) {
      List<String> lines = String.valueOf(e.getMessage()).lines().toList();
      addFinding(
          lines.get(0),
          String.join("\n", lines.subList(1, lines.size())),
          e instanceof Scenario.NotSettledError notSettled
              ? Cures.forNotSettled(notSettled.activity())
              : Cures.FAILURE);
      return false;
    }
  }

  /**
   * Adds a finding to the current step, unless the evidence is empty or has all been reported
   * before.
   */
  void addFindingIfNew(String summary, List<String> evidence, String cure) {
    if (recordEvidence(evidence)) {
      addFinding(summary, Text.list(evidence, "\n"), cure);
    }
  }

  /**
   * Like the other overload, but the finding shows the whole activity. The evidence only decides
   * whether the finding is new.
   */
  void addFindingIfNew(String summary, List<String> evidence, Activity activity, String cure) {
    if (recordEvidence(evidence)) {
      addFinding(summary, activity.toString(), cure);
    }
  }

  void addToRestartMap(String line) {
    restartMap.add(line);
  }

  Report report() {
    if (findings.isEmpty()
        && steps.stream().noneMatch(step -> (step + ":").startsWith(settings.only + ":"))
        && !settings.only.isEmpty()) {
      throw new IllegalArgumentException(
          "There is no step "
              + settings.only
              + ". Take its name from a finding, and keep the option that adds it.");
    }
    return new Report(steps, findings, restartMap);
  }

  @Override
  public void close() {
    plane.close();
  }

  /** Remembers these lines, and returns whether any of them is new. */
  private boolean recordEvidence(List<String> evidence) {
    return reportedEvidence.addAll(evidence);
  }

  private void addFinding(String summary, String evidence, String cure) {
    findings.add(new Finding(steps.get(steps.size() - 1), summary, evidence, cure));
  }

  private static List<Map<String, Object>> read(List<Path> paths) {
    List<Map<String, Object>> objects = new ArrayList<>();
    for (Path path : paths) {
      if (!objects.addAll(Manifests.read(path))) {
        throw new IllegalArgumentException(
            path.toAbsolutePath() + " holds no manifest. Give YAML or JSON files.");
      }
    }
    return objects;
  }
}

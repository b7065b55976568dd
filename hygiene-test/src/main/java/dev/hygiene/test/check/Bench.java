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
final class Bench implements AutoCloseable {
  /** So many times the quiet time goes by before something is said to be missing. */
  private static final int PATIENCE = 4;

  final Settings settings;
  final List<Map<String, Object>> manifests;
  final List<Map<String, Object>> edit;

  private final ControlPlane plane;
  private final List<String> steps = new ArrayList<>();
  private final List<Finding> findings = new ArrayList<>();
  private final List<String> restartMap = new ArrayList<>();
  private final Set<String> reported = new HashSet<>();

  Bench(Settings settings) {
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
   * A scenario in which the manifests are applied, and no operator runs yet. Close it before the
   * next.
   */
  Scenario begin(GitOpsTool tool) {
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

  Activity start(Scenario scenario) {
    return scenario.startProcess(settings.command);
  }

  /** Gives a slow operator more time. */
  Activity waitLonger(Scenario scenario) {
    try {
      return scenario.quietTime(settings.quietTime.multipliedBy(PATIENCE)).settle();
    } finally {
      scenario.quietTime(settings.quietTime);
    }
  }

  State state(Scenario scenario) {
    return State.of(scenario.objects(), Stream.concat(manifests.stream(), edit.stream()).toList());
  }

  /** Whether the step, or one of the group of this name, is to run. */
  boolean wants(String step) {
    String only = settings.only;
    return only.isEmpty() || (only + ":").startsWith(step + ":") || step.startsWith(only + ":");
  }

  /** Runs a step, and says whether the operator got through it. If not, that is a finding. */
  boolean step(String name, Runnable body) {
    steps.add(name);
    settings.progress.accept(name);
    try {
      body.run();
      return true;
    } catch (AssertionError e) {
      List<String> lines = String.valueOf(e.getMessage()).lines().toList();
      add(
          lines.get(0),
          String.join("\n", lines.subList(1, lines.size())),
          e instanceof Scenario.NotSettledError endless
              ? Cures.forLoop(endless.activity())
              : Cures.FAILURE);
      return false;
    }
  }

  /** Adds a finding to the current step, unless there is no evidence that is new. */
  void find(String summary, List<String> evidence, String cure) {
    if (isNews(evidence)) {
      add(summary, Text.list(evidence, "\n"), cure);
    }
  }

  /** The same, showing all that happened. */
  void find(String summary, List<String> evidence, Activity activity, String cure) {
    if (isNews(evidence)) {
      add(summary, activity.toString(), cure);
    }
  }

  void map(String line) {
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

  private boolean isNews(List<String> evidence) {
    return reported.addAll(evidence);
  }

  private void add(String summary, String evidence, String cure) {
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

package dev.hygiene.test.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.Activity;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.GitOpsTool;
import dev.hygiene.test.Scenario;
import dev.hygiene.test.internal.Manifests;
import dev.hygiene.test.internal.ObjectNames;
import dev.hygiene.test.internal.Rest;
import dev.hygiene.test.internal.Retention;
import dev.hygiene.test.internal.plane.Crds;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
  final Review review = new Review(this);

  private final List<Map<String, Object>> crds;
  private final @Nullable Roles roles;
  private final List<String> steps = new ArrayList<>();
  private final List<Finding> findings = new ArrayList<>();
  private final List<String> restartMap = new ArrayList<>();
  private final Set<String> reportedEvidence = new HashSet<>();
  private final List<Scenario> scenariosOfStep = new ArrayList<>();
  private @Nullable ControlPlane plane;
  private String noteOnFindings = "";

  /** Reads the files, and refuses what is wrong in them or in the options. It starts nothing. */
  CheckContext(Settings settings) {
    this.settings = settings;
    crds = read(settings.crds);
    manifests = read(settings.manifests);
    edit = read(settings.edit);
    if (manifests.stream().allMatch(Crds::isCrd)) {
      throw new IllegalArgumentException(
          "There is no object to apply. Give a manifest for the operator to act on.");
    }
    if (!crds.isEmpty() && crds.stream().noneMatch(Crds::isCrd)) {
      throw new IllegalArgumentException(settings.crds + " holds no CustomResourceDefinition.");
    }
    roles = settings.roles.isEmpty() ? null : new Roles(read(settings.roles), defaultNamespace());
    requireProgram(settings.command);
    if (!settings.oldCommand.isEmpty()) {
      requireProgram(settings.oldCommand);
    }
  }

  /** Starts the control plane, with the CRDs and the operator's roles. */
  void start() {
    settings.progress.accept("starting a control plane");
    plane = ControlPlane.start();
    crds.stream().filter(Crds::isCrd).forEach(new Crds(rest())::install);
    if (roles != null) {
      roles.install(rest());
    }
  }

  Rest rest() {
    return new Rest(requireNonNull(plane).client());
  }

  /** The manifests after the edit, if there is one. */
  Collection<Map<String, Object>> editedManifests() {
    Map<String, Map<String, Object>> latest = new LinkedHashMap<>();
    Stream.concat(manifests.stream(), edit.stream())
        .forEach(manifest -> latest.put(ObjectNames.of(manifest), manifest));
    return latest.values();
  }

  /** The spec of the CRD that defines the object's kind; empty for a built-in kind. */
  Optional<Map<String, Object>> crdOf(Map<String, Object> object) {
    return Stream.of(edit, manifests, crds)
        .flatMap(List::stream)
        .filter(Crds::isCrd)
        .map(crd -> Trees.map(crd.get("spec")))
        .filter(spec -> Objects.equals(Trees.get(spec, "names", "kind"), object.get("kind")))
        .filter(
            spec -> String.valueOf(object.get("apiVersion")).startsWith(spec.get("group") + "/"))
        .findFirst();
  }

  /** The user's stored Secrets and ConfigMaps that can change, and the keys in their manifests. */
  Map<ClusterState.Key, List<String>> inputsIn(ClusterState state) {
    Map<ClusterState.Key, List<String>> inputs = new LinkedHashMap<>();
    for (Map<String, Object> manifest : editedManifests()) {
      List<String> keys = List.copyOf(ClusterState.dataIn(manifest).keySet());
      if (!keys.isEmpty() && !Objects.equals(manifest.get("immutable"), true)) {
        state.objects().keySet().stream()
            .filter(key -> key.toString().equals(ObjectNames.of(manifest)))
            .forEach(key -> inputs.put(key, keys));
      }
    }
    return inputs;
  }

  /** Whether a child may stay when it is no longer wanted. */
  boolean mayStay(Map<String, Object> child) {
    return Retention.holdsData(child)
        || Retention.isMarked(child)
        || settings.retained.test(ObjectNames.of(child));
  }

  /**
   * A scenario in which the manifests are applied, and no operator runs yet. Scenarios share the
   * control plane, so close each one before creating the next.
   */
  Scenario newScenario(GitOpsTool tool) {
    Scenario scenario =
        Scenario.alone(requireNonNull(plane))
            .readyWorkloads()
            .quietTime(settings.quietTime)
            .timeLimit(settings.timeLimit)
            .applyWith(tool);
    if (!settings.expectsChildren) {
      scenario.expectNoChildren();
    }
    scenariosOfStep.add(scenario);
    apply(scenario, manifests);
    return scenario;
  }

  static Activity apply(Scenario scenario, List<Map<String, Object>> objects) {
    return scenario.applyYaml(Json.write(Map.of("kind", "List", "items", objects)));
  }

  Activity startOperator(Scenario scenario) {
    if (roles != null) {
      scenario.runAs(roles.account().namespace(), roles.account().name());
    }
    return review.outages(scenario.startProcess(settings.command));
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
    return only.isEmpty() || only.startsWith(step + ":") || StepNames.covers(only, step);
  }

  /**
   * Runs a step. If it throws an {@link AssertionError}, as when the operator exits or does not
   * settle, adds that as a finding and returns false.
   */
  boolean runStep(String name, Runnable body) {
    return runStep(name, "", body);
  }

  /** As the other overload, with a sentence to add to the summary of each finding. */
  boolean runStep(String name, String note, Runnable body) {
    steps.add(name);
    settings.progress.accept(name);
    noteOnFindings = note;
    try {
      body.run();
      reportForbidden();
      return true;
    } catch (AssertionError e) {
      // A missing permission is the likely cause of the failure, so it comes first.
      reportForbidden();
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
        && steps.stream().noneMatch(step -> StepNames.covers(settings.only, step))
        && !settings.only.isEmpty()) {
      throw new IllegalArgumentException(
          "The step "
              + settings.only
              + " did not come up in this run. Take its name from a finding.");
    }
    return new Report(steps, findings, restartMap);
  }

  @Override
  public void close() {
    if (plane != null) {
      plane.close();
    }
  }

  private void reportForbidden() {
    List<String> forbidden =
        scenariosOfStep.stream()
            .flatMap(scenario -> scenario.forbidden().stream())
            .filter(reportedEvidence::add)
            .toList();
    if (!forbidden.isEmpty()) {
      addFinding(
          "The operator's roles forbid requests that it made.",
          forbidden.stream().map(line -> "forbidden: " + line).collect(joining("\n")),
          Cures.FORBIDDEN);
    }
    // The last scenario may go on in the next step.
    scenariosOfStep.subList(0, Math.max(0, scenariosOfStep.size() - 1)).clear();
  }

  /** Where manifests go that name no namespace, as {@link Scenario#alone} has it. */
  private String defaultNamespace() {
    List<String> stated =
        manifests.stream()
            .map(manifest -> ClusterState.Key.of(manifest).namespace())
            .filter(namespace -> !namespace.isEmpty())
            .distinct()
            .toList();
    return stated.size() == 1 ? stated.get(0) : "default";
  }

  private static void requireProgram(List<String> command) {
    String program = command.isEmpty() ? "" : command.get(0);
    String searched = program.contains("/") ? "" : Objects.toString(System.getenv("PATH"), "");
    if (Stream.of(searched.split(File.pathSeparator, -1))
        .map(folder -> Path.of(folder).resolve(program))
        .noneMatch(file -> Files.isRegularFile(file) && Files.isExecutable(file))) {
      throw new IllegalArgumentException(
          "The operator's command cannot be run: %s is no program%s."
              .formatted(Text.value(program), searched.isEmpty() ? "" : " on the PATH"));
    }
  }

  /** Remembers these lines, and returns whether any of them is new. */
  private boolean recordEvidence(List<String> evidence) {
    return reportedEvidence.addAll(evidence);
  }

  private void addFinding(String summary, String evidence, String cure) {
    String noted = (summary + " " + noteOnFindings).strip();
    findings.add(new Finding(steps.get(steps.size() - 1), noted, evidence, cure));
    settings.progress.accept("  a finding: " + summary);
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

package dev.hygiene.test.check;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.Activity;
import dev.hygiene.test.GitOpsTool;
import dev.hygiene.test.Scenario;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The steps of {@link OperatorCheck#explore}: one {@link FieldExperiment} for each field that the
 * CRD allows. Of each kind, only the largest manifest is explored.
 *
 * <p>Starting an operator is slow, so the experiments share one scenario for as long as each
 * restores the original state. After one that does not, the scenario is closed and the next
 * experiment starts a new one. Fields that the manifest sets come first, since the number of steps
 * is limited. If there is an older version, it gets the same changes first, to show what they
 * rolled.
 *
 * <p>For example, the step {@code explore:Site.spec.replicas} changes that field from 2 to 3 and
 * back, and adds {@code Site/blog .spec.replicas: wrote Deployment/blog; rolled nothing} to the
 * restart map.
 */
final class Exploration {
  private static final int MAX_FIELDS = 150;

  private record ObjectField(Map<String, Object> object, SchemaField field) {
    String stepName() {
      return "explore:" + object.get("kind") + field.path();
    }

    /** Whether a kind, a path or both select this field. The path's first dot may be left out. */
    boolean isIn(String scope) {
      String path = field.path().toString().toLowerCase(Locale.ROOT);
      String kind = String.valueOf(object.get("kind")).toLowerCase(Locale.ROOT);
      return scope.isEmpty()
          || Stream.of(kind + path, path, path.substring(1))
              .anyMatch(name -> StepNames.covers(scope.toLowerCase(Locale.ROOT), name));
    }

    @Override
    public String toString() {
      return ClusterState.Key.of(object) + " " + field.path();
    }
  }

  private final CheckContext context;
  private final List<ObjectField> fields;
  private final Map<ObjectField, Map<Object, Set<String>>> rolledByOldVersion = new HashMap<>();
  private @Nullable Scenario scenario;

  /** Finds the fields to explore, without a server, and refuses a scope that has none. */
  Exploration(CheckContext context) {
    this.context = context;
    List<String> scopes = context.settings.exploredScopes;
    List<ObjectField> all = scopes.isEmpty() ? List.of() : allFields();
    for (String scope : scopes) {
      if (all.stream().noneMatch(target -> target.isIn(scope))) {
        throw new IllegalArgumentException(
            all.isEmpty()
                ? "There is nothing to explore: no manifest is a custom resource with a field."
                : "There is no field to explore in %s. Give a kind, a path or both, such as %s."
                    .formatted(scope, all.get(0).stepName().replace("explore:", "")));
      }
    }
    fields = all.stream().filter(target -> scopes.stream().anyMatch(target::isIn)).toList();
  }

  List<String> stepNames() {
    return fields.stream().map(ObjectField::stepName).toList();
  }

  void run() {
    List<ObjectField> selected =
        fields.stream().filter(target -> context.isSelected(target.stepName())).toList();
    List<ObjectField> first = selected.subList(0, Math.min(selected.size(), MAX_FIELDS));
    try {
      if (!context.settings.oldCommand.isEmpty() && !first.isEmpty()) {
        context.settings.progress.accept("the same changes under the old version");
        first.forEach(this::changeUnderOldVersion);
        closeScenario();
      }
      for (ObjectField target : first) {
        if (!context.runStep(target.stepName(), () -> explore(target))) {
          context.addToRestartMap(target + ": the operator did not get through a change");
          closeScenario();
        }
      }
    } finally {
      closeScenario();
    }
    if (selected.size() > MAX_FIELDS) {
      context.addToRestartMap(
          "Not explored: %d more fields. Those that a manifest sets come first; --explore with a kind or a path reaches the others."
              .formatted(selected.size() - MAX_FIELDS));
    }
  }

  private List<ObjectField> allFields() {
    return context.manifests.stream()
        .collect(
            Collectors.toMap(
                object -> object.get("kind"),
                object -> object,
                BinaryOperator.maxBy(Comparator.comparing(object -> Json.write(object).length())),
                LinkedHashMap::new))
        .values()
        .stream()
        .flatMap(
            object ->
                schemaOf(object)
                    .flatMap(schema -> SchemaField.allOf(object, schema).stream())
                    .map(field -> new ObjectField(object, field)))
        .sorted(Comparator.comparing(target -> target.field().value() == null))
        .toList();
  }

  /**
   * Notes what each value rolls, up to the first that rolls anything. A failure is not held against
   * it.
   */
  private void changeUnderOldVersion(ObjectField target) {
    try {
      Scenario old = scenario(started -> started.startProcess(context.settings.oldCommand));
      Map<Object, Set<String>> rolls = new HashMap<>();
      rolledByOldVersion.put(target, rolls);
      for (Object value : target.field().otherValues()) {
        Optional<Set<String>> rolled =
            applyIfValid(old, target.field().setTo(value)).map(AppliedEdit::replacedIn);
        if (rolled.isPresent()) {
          rolls.put(value, rolled.get());
          if (applyIfValid(old, target.object()).isEmpty()) {
            closeScenario();
            return;
          }
          if (!rolled.get().isEmpty()
              || rolls.size() == FieldExperiment.maxValuesOf(target.field())) {
            return;
          }
        }
      }
    } catch (AssertionError e) {
      closeScenario();
    }
  }

  private static Optional<Activity> applyIfValid(Scenario scenario, Map<String, Object> object) {
    return FieldExperiment.unlessInvalid(() -> CheckContext.apply(scenario, List.of(object)));
  }

  private void explore(ObjectField target) {
    FieldExperiment experiment =
        new FieldExperiment(
            context, scenario(context::startOperator), target.object(), target.field());
    String effects = experiment.run(rolledByOldVersion.getOrDefault(target, Map.of()));
    context.addToRestartMap(target + ": " + effects);
    if (!experiment.restoredOriginal()) {
      closeScenario();
    }
  }

  /** The shared scenario. If there is none, a new one in which this starts the operator. */
  private Scenario scenario(Consumer<Scenario> start) {
    if (scenario == null) {
      // Use kubectl's client-side apply. Unlike a server-side apply, it removes a field even if the
      // operator owns that field too.
      scenario = context.newScenario(GitOpsTool.KUBECTL);
      start.accept(scenario);
    }
    return scenario;
  }

  private void closeScenario() {
    if (scenario != null) {
      scenario.close();
      scenario = null;
    }
  }

  private Stream<Map<String, Object>> schemaOf(Map<String, Object> object) {
    return context.crdOf(object).stream()
        .flatMap(spec -> Trees.list(spec.get("versions")).stream())
        .filter(
            version ->
                String.valueOf(object.get("apiVersion")).endsWith("/" + Trees.get(version, "name")))
        .map(version -> Trees.map(Trees.get(version, "schema", "openAPIV3Schema")));
  }
}

package dev.hygiene.test.check;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.GitOpsTool;
import dev.hygiene.test.Scenario;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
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
 * is limited.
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
  }

  private final CheckContext context;
  private final List<Map<String, Object>> largestOfEachKind;
  private @Nullable Scenario scenario;

  Exploration(CheckContext context) {
    this.context = context;
    this.largestOfEachKind =
        List.copyOf(
            context.manifests.stream()
                .collect(
                    Collectors.toMap(
                        object -> object.get("kind"),
                        object -> object,
                        BinaryOperator.maxBy(
                            Comparator.comparing(object -> Json.write(object).length())),
                        LinkedHashMap::new))
                .values());
  }

  void run() {
    List<Object> crds =
        Trees.list(
            Trees.get(
                context.rest().find("/apis/apiextensions.k8s.io/v1/customresourcedefinitions"),
                "items"));
    List<ObjectField> all =
        largestOfEachKind.stream()
            .flatMap(
                object ->
                    schemaOf(object, crds)
                        .flatMap(schema -> SchemaField.allOf(object, schema).stream())
                        .map(field -> new ObjectField(object, field)))
            .sorted(Comparator.comparing(target -> target.field().value() == null))
            .toList();
    if (all.isEmpty()) {
      throw new IllegalArgumentException(
          "There is nothing to explore: no manifest is a custom resource with a field.");
    }
    List<ObjectField> selected =
        all.stream().filter(target -> context.isSelected(target.stepName())).toList();
    try {
      for (ObjectField target : selected.subList(0, Math.min(selected.size(), MAX_FIELDS))) {
        if (!context.runStep(target.stepName(), () -> explore(target))) {
          context.addToRestartMap(
              ClusterState.Key.of(target.object())
                  + " "
                  + target.field().path()
                  + ": the operator did not get through a change");
          closeScenario();
        }
      }
    } finally {
      closeScenario();
    }
    if (selected.size() > MAX_FIELDS) {
      context.addToRestartMap(
          "Not explored: %d more fields. Those that a manifest sets come first."
              .formatted(selected.size() - MAX_FIELDS));
    }
  }

  private void explore(ObjectField target) {
    if (scenario == null) {
      // Use kubectl's client-side apply. Unlike a server-side apply, it removes a field even if the
      // operator owns that field too.
      scenario = context.newScenario(GitOpsTool.KUBECTL);
      context.startOperator(scenario);
    }
    FieldExperiment experiment =
        new FieldExperiment(context, scenario, target.object(), target.field());
    context.addToRestartMap(
        ClusterState.Key.of(target.object())
            + " "
            + target.field().path()
            + ": "
            + experiment.run());
    if (!experiment.restoredOriginal()) {
      closeScenario();
    }
  }

  private void closeScenario() {
    if (scenario != null) {
      scenario.close();
      scenario = null;
    }
  }

  private static Stream<Map<String, Object>> schemaOf(
      Map<String, Object> object, List<Object> crds) {
    return crds.stream()
        .map(crd -> Trees.get(crd, "spec"))
        .filter(spec -> Objects.equals(Trees.get(spec, "names", "kind"), object.get("kind")))
        .flatMap(
            spec ->
                Trees.list(Trees.get(spec, "versions")).stream()
                    .filter(
                        version ->
                            (Trees.get(spec, "group") + "/" + Trees.get(version, "name"))
                                .equals(object.get("apiVersion"))))
        .map(version -> Trees.map(Trees.get(version, "schema", "openAPIV3Schema")));
  }
}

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

/** Goes through the fields of the user's custom resources, with one object for each kind. */
final class Exploration {
  private static final int MAX_FIELDS = 150;

  private record Place(Map<String, Object> object, Field field) {
    String step() {
      return "explore:" + object.get("kind") + field.path();
    }
  }

  private final Bench bench;
  private final List<Map<String, Object>> subjects;
  private @Nullable Scenario scenario;

  Exploration(Bench bench) {
    this.bench = bench;
    this.subjects =
        List.copyOf(
            bench.manifests.stream()
                .collect(
                    Collectors.toMap(
                        object -> object.get("kind"),
                        object -> object,
                        BinaryOperator.maxBy(
                            Comparator.comparing(object -> Json.write(object).length())),
                        LinkedHashMap::new))
                .values());
  }

  void play() {
    List<Object> crds =
        Trees.list(
            Trees.get(
                bench.rest().find("/apis/apiextensions.k8s.io/v1/customresourcedefinitions"),
                "items"));
    List<Place> all =
        subjects.stream()
            .flatMap(
                object ->
                    schemaOf(object, crds)
                        .flatMap(schema -> Field.allOf(object, schema).stream())
                        .map(field -> new Place(object, field)))
            .sorted(Comparator.comparing(place -> place.field().value() == null))
            .toList();
    if (all.isEmpty()) {
      throw new IllegalArgumentException(
          "There is nothing to explore: no manifest is a custom resource with a field.");
    }
    List<Place> places = all.stream().filter(place -> bench.wants(place.step())).toList();
    try {
      for (Place place : places.subList(0, Math.min(places.size(), MAX_FIELDS))) {
        if (!bench.step(place.step(), () -> explore(place))) {
          bench.map(
              State.Key.of(place.object())
                  + " "
                  + place.field().path()
                  + ": the operator did not get through a change");
          end();
        }
      }
    } finally {
      end();
    }
    if (places.size() > MAX_FIELDS) {
      bench.map(
          "Not explored: %d more fields. Those that a manifest sets come first."
              .formatted(places.size() - MAX_FIELDS));
    }
  }

  private void explore(Place place) {
    if (scenario == null) {
      // Unlike a server-side apply, this removes a field even if the operator owns it too.
      scenario = bench.begin(GitOpsTool.KUBECTL);
      bench.start(scenario);
    }
    Trial trial = new Trial(bench, scenario, place.object(), place.field());
    bench.map(State.Key.of(place.object()) + " " + place.field().path() + ": " + trial.run());
    if (!trial.leftNoTrace()) {
      end();
    }
  }

  private void end() {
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

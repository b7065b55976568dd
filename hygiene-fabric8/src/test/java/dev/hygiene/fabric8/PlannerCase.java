package dev.hygiene.fabric8;

import static dev.hygiene.fabric8.TestData.map;
import static dev.hygiene.fabric8.TestData.merge;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One YAML document of a file in {@code planner/}. The file {@code planner/README.md} describes its
 * keys.
 *
 * @param text the document as it stands in the file
 */
record PlannerCase(String text, Map<String, Object> data) {
  static final String MANAGER = "operator";
  static final String SEPARATOR = "---\n";
  static final List<String> FILES =
      List.of("basics", "lists", "others", "copies", "status-and-metadata", "restarts", "custom");

  /** The answers that are recorded as a JSON merge patch of the call's live object. */
  static final List<String> RELATIVE_TO_LIVE = List.of("read", "dryRun", "managedFields", "write");

  private static final Map<String, Object> BASES =
      TestData.parse(TestData.resource("planner/base-objects.yaml"));

  static List<PlannerCase> parseAll(String file) {
    return Stream.of(file.split("(?m)^" + SEPARATOR))
        .map(text -> new PlannerCase(text, TestData.parse(text)))
        .toList();
  }

  String name() {
    return (String) data.get("name");
  }

  String namespace() {
    return "case-" + Integer.toHexString(name().hashCode());
  }

  /** The arguments of the {@link HygieneBuilder} method of this name. */
  List<String> option(String method) {
    return TestData.strings(TestData.get(data, "options", method));
  }

  boolean failsOnConflict() {
    return Boolean.TRUE.equals(TestData.get(data, "options", "failOnConflict"));
  }

  List<Map<String, Object>> steps() {
    return TestData.maps(data.get("steps"));
  }

  /** The operator's calls since it last started. The last is the one under test. */
  List<Map<String, Object>> calls() {
    List<Map<String, Object>> steps = steps();
    return steps.subList(steps.lastIndexOf(Map.of("restart", true)) + 1, steps.size()).stream()
        .filter(step -> !step.containsKey("by") && !step.containsKey("sleep"))
        .toList();
  }

  /**
   * The base object of the step's kind, with the step's {@code apply} or {@code create} merged in.
   */
  HasMetadata desired(Map<String, Object> step) {
    Object base = BASES.get((String) step.getOrDefault("kind", data.get("kind")));
    Object placed = merge(base, Map.of("metadata", Map.of("namespace", namespace())));
    return object(merge(placed, step.getOrDefault("apply", step.get("create"))));
  }

  /** The object of a tree, in the class that this case uses; null for null. */
  HasMetadata object(Object tree) {
    if (tree == null) {
      return null;
    }
    return data.containsKey("generic")
        ? TestData.JSON.convertValue(tree, GenericKubernetesResource.class)
        : TestData.object(tree);
  }

  /** The step's restart hash; null if it has none. */
  RestartHash hash(Map<String, Object> step) {
    if (!step.containsKey("hash")) {
      return null;
    }
    RestartHash.Builder hash = RestartHash.builder();
    map(step.get("hash"))
        .forEach((name, value) -> hash.add(name, name.equals("config") ? configMap(value) : value));
    HasMetadata owner = configMap(null);
    owner
        .getMetadata()
        .setAnnotations(Map.of(RestartHash.PAUSE_ANNOTATION, String.valueOf(step.get("paused"))));
    return hash.pausedBy(owner).build();
  }

  private HasMetadata configMap(Object data) {
    return desired(Map.of("kind", "ConfigMap", "apply", Map.of("data", map(data))));
  }

  @Override
  public String toString() {
    return name();
  }
}

package dev.hygiene.random.histories;

import dev.hygiene.random.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The writers other than the operator: another controller, and people with kubectl. */
final class OtherWriters {
  static final String BY_HAND = "by-hand";

  /** The field manager of a rollout undo. */
  static final String KUBECTL = "kubectl";

  static final String MANAGER = "other-controller";
  private static final String THEIRS = "example.com/theirs";

  private final Cluster cluster;
  private final History history;
  private int lastRollback;

  OtherWriters(Cluster cluster, History history) {
    this.cluster = cluster;
    this.history = history;
  }

  /** The values that others have written and that the operator must leave alone. */
  Map<String, @Nullable Object> whatTheyWrote() {
    Map<String, @Nullable Object> theirs = new TreeMap<>();
    theirs.put("the user's spec", cluster.primary.get("spec"));
    theirs.put("their finalizer", finalizers().contains(THEIRS));
    theirs.put("their label", cluster.primary.get("metadata", "labels", THEIRS));
    theirs.put("their key", cluster.config.get("data", "theirs"));
    theirs.put("their annotation", cluster.workload.get("metadata", "annotations", THEIRS));
    theirs.put("their conditions", Set.copyOf(theirConditions()));
    theirs.put(
        "their replacement", hasReplacedSpare() ? cluster.spare.get("metadata", "uid") : null);
    StoredTemplate template = cluster.template();
    theirs.put("their tolerations", template.theirTolerations());
    theirs.put("their restart", template.restartedAt());
    if (!history.has(Option.EXCLUSIVE)) {
      theirs.put("their variable", template.variables().get(StoredTemplate.DEBUG));
    }
    return theirs;
  }

  String writeOwnField(History.Step step) {
    String value = step.pick(1, 3) == 0 ? null : "v" + step.pick(1, 3);
    switch (step.pick(0, 4)) {
      case 0 -> {
        List<Object> finalizers = finalizers();
        if (!finalizers.remove(THEIRS)) {
          finalizers.add(0, THEIRS);
        }
        cluster.primary.set(MANAGER, finalizers, "metadata", "finalizers");
        return "finalizers " + finalizers;
      }
      case 1 -> cluster.primary.set(MANAGER, value, "metadata", "labels", THEIRS);
      case 2 -> cluster.config.set(MANAGER, value, "data", "theirs");
      default -> cluster.workload.set(MANAGER, value, "metadata", "annotations", THEIRS);
    }
    return List.of("label", "key", "annotation").get(step.pick(0, 4) - 1) + " " + value;
  }

  /** Replaces the operator's spare child by someone else's object that names the same owner. */
  void replaceSpare() {
    HasMetadata theirs = cluster.newSpare();
    theirs.addOwnerReference(
        new OwnerReference(
            Cluster.GROUP + "/v1",
            null,
            true,
            String.valueOf(cluster.primary.get("kind")),
            cluster.name,
            String.valueOf(cluster.primary.get("metadata", "uid"))));
    cluster.spare.delete();
    cluster.spare.create(MANAGER, theirs);
  }

  boolean hasReplacedSpare() {
    return cluster.spare.isOwnedBy(MANAGER, "ownerReferences");
  }

  String writeOwnCondition(History.Step step) {
    String type = "Theirs" + step.pick(0, 2);
    List<Object> conditions =
        new ArrayList<>(Trees.list(cluster.primary.get("status", "conditions")));
    conditions.removeIf(condition -> type.equals(Trees.get(condition, "type")));
    if (step.pick(1, 3) > 0) {
      conditions.add(0, Map.of("type", type, "status", "True", "reason", "V" + step.pick(1, 3)));
    }
    cluster.primary.set(MANAGER, conditions, "status", "conditions");
    return cluster.conditions().toString();
  }

  /** Changes a field that the operator owns. */
  String editByHand(History.Step step) {
    // The ConfigMap is edited only once the workload has been adopted. Before that, no operator
    // could know what the ConfigMap held when the pods started.
    switch (step.pick(0, cluster.baseline() == null ? 3 : 4)) {
      case 0 -> {
        cluster.primary.set(
            "kubectl-label",
            step.pick(1, 2) == 0 ? null : "no",
            "metadata",
            "labels",
            Operator.MARK);
        return "the label";
      }
      case 1 -> {
        cluster.primary.set("kubectl-edit", theirConditions(), "status", "conditions");
        return "the operator's conditions go";
      }
      case 2 -> {
        cluster.workload.patch(
            "kubectl-set",
            "",
            PatchType.JSON,
            List.of(replace("/spec/template/spec/containers/0/image", BY_HAND)));
        return "the image";
      }
      default -> {
        cluster.config.set("kubectl-edit", BY_HAND, "data", "mode");
        return "the ConfigMap";
      }
    }
  }

  /** Replaces the operator's valueFrom by a value, or adds a variable at either end of the list. */
  String editEnvByHand(History.Step step) {
    List<Object> env = new ArrayList<>(cluster.template().env());
    boolean swap = step.pick(0, 2) == 0;
    String name = swap ? StoredTemplate.POD : StoredTemplate.DEBUG;
    Object edited = Map.of("name", name, "value", BY_HAND);
    env.replaceAll(variable -> name.equals(Trees.get(variable, "name")) ? edited : variable);
    if (!env.contains(edited)) {
      env.add(step.pick(1, 2) == 0 ? 0 : env.size(), edited);
    }
    cluster.workload.patch(
        "kubectl-set",
        "",
        PatchType.JSON,
        List.of(replace("/spec/template/spec/containers/0/env", env)));
    return name;
  }

  String writeOwnToleration(History.Step step) {
    StoredTemplate template = cluster.template();
    List<Object> tolerations = new ArrayList<>(template.tolerations());
    tolerations.removeAll(template.theirTolerations());
    String value = step.pick(0, 3) == 0 ? null : "v" + step.pick(0, 3);
    if (value != null) {
      tolerations.add(
          step.pick(1, 2) == 0 ? 0 : tolerations.size(), Map.of("key", THEIRS, "value", value));
    }
    cluster.workload.set(MANAGER, tolerations, "spec", "template", "spec", "tolerations");
    return String.valueOf(value);
  }

  String scale(History.Step step) {
    int replicas = 1 + step.pick(0, 4);
    String subresource = step.pick(1, 2) == 0 ? "/scale" : "";
    cluster.workload.patch(
        "kubectl", subresource, PatchType.JSON_MERGE, Map.of("spec", Map.of("replicas", replicas)));
    return "to " + replicas + " " + subresource;
  }

  void rolloutRestart() {
    String time = "generation " + cluster.workload.get("metadata", "generation");
    cluster.workload.set(
        "kubectl-rollout",
        time,
        "spec",
        "template",
        "metadata",
        "annotations",
        StoredTemplate.RESTARTED_AT);
  }

  /**
   * Does what kubectl does: it restores the previous template, and for a Deployment also the
   * annotations of that time. Returns false if there is no previous revision.
   */
  boolean rolloutUndo() {
    SimulatedPods.Revision previous = cluster.pods.previous();
    if (previous != null) {
      List<Object> patch = new ArrayList<>(List.of(replace("/spec/template", previous.template())));
      if (!history.onDelete()) {
        patch.add(
            Map.of("op", "add", "path", "/metadata/annotations", "value", previous.annotations()));
      }
      cluster.workload.patch(KUBECTL, "", PatchType.JSON, patch);
      lastRollback = cluster.workload.count();
    }
    return previous != null;
  }

  /** Whether the operator's informer still lacks a rollout undo, so that new pods look outdated. */
  boolean hasUnseenRollback() {
    return !cluster.workload.hasDelivered(lastRollback);
  }

  private List<Object> finalizers() {
    return new ArrayList<>(Trees.list(cluster.primary.get("metadata", "finalizers")));
  }

  private List<Object> theirConditions() {
    return Trees.list(cluster.primary.get("status", "conditions")).stream()
        .filter(condition -> String.valueOf(Trees.get(condition, "type")).startsWith("Theirs"))
        .toList();
  }

  private static Map<String, Object> replace(String pointer, Object value) {
    return Map.of("op", "replace", "path", pointer, "value", value);
  }
}

package dev.hygiene.random.histories;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.hygiene.random.Json;
import dev.hygiene.random.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Simulates the garbage collector and the workloads' controllers for a {@link DeletionCluster}. */
final class SimulatedControllers {
  private static final String MANAGER = "kube-controller-manager";
  private static final String COMPLETE =
      """
      {"succeeded": 1, "startTime": "2020-01-01T00:00:00Z", "completionTime": "2020-01-01T00:00:00Z",
       "conditions": [{"type": "SuccessCriteriaMet", "status": "True"}, {"type": "Complete", "status": "True"}]}
      """;
  private static final String FAILED =
      """
      {"failed": 1, "startTime": "2020-01-01T00:00:00Z",
       "conditions": [{"type": "FailureTarget", "status": "True"}, {"type": "Failed", "status": "True"}]}
      """;

  private final DeletionCluster cluster;

  /** The templates of the Deployment's pods, oldest first. */
  private final List<Object> running = new ArrayList<>();

  SimulatedControllers(DeletionCluster cluster) {
    this.cluster = cluster;
  }

  /**
   * The ConfigMaps and service accounts without which a pod of the Deployment cannot start again.
   */
  Set<String> needed() {
    return Stream.concat(running.stream(), Stream.ofNullable(cluster.web.get("spec", "template")))
        .flatMap(template -> namesIn(template).stream())
        .collect(toSet());
  }

  /** The versioned names in a template: its ConfigMap, service account, key and image. */
  static List<String> namesIn(@Nullable Object template) {
    return Pattern.compile("(config|account|key|app)-\\d")
        .matcher(Json.write(template))
        .results()
        .map(MatchResult::group)
        .distinct()
        .sorted()
        .toList();
  }

  /**
   * Advances the Deployment's roll by one step, and creates the StatefulSet's volume claim.
   *
   * @return whether the roll has finished
   */
  boolean run() {
    if (cluster.database.exists() && !cluster.databaseClaim.exists()) {
      HasMetadata claim = cluster.newClaim(cluster.databaseClaim);
      claim
          .addOwnerReference(
              cluster.parse(cluster.database.json().orElseThrow(), InformerStore.WHOLE))
          .setController(true);
      cluster.databaseClaim.create(MANAGER, claim);
    }
    Object template = cluster.web.get("spec", "template");
    if (template == null) {
      return true;
    }
    boolean ready = running.remove(template);
    if (ready) {
      running.clear();
    }
    running.add(template);
    int available = ready || running.size() > 1 ? 1 : 0;
    cluster.web.set(MANAGER, status(cluster.web.tree(), running.size(), available), "status");
    cluster.log();
    return ready;
  }

  /** The status of a Deployment whose controller has seen this version, and has updated one pod. */
  static Map<String, Object> status(Map<String, Object> deployment, int pods, int available) {
    return Map.of(
        "observedGeneration",
        requireNonNull(Trees.get(deployment, "metadata", "generation")),
        "replicas",
        pods,
        "updatedReplicas",
        1,
        "readyReplicas",
        available,
        "availableReplicas",
        available);
  }

  void failPods() {
    cluster.web.set(MANAGER, Map.of("readyReplicas", 0, "availableReplicas", 0), "status");
  }

  /** Whether the Job exists and has completed or failed. */
  boolean hasJobEnded() {
    return cluster.job.get("status", "conditions") != null;
  }

  /** Lets the Job complete or fail, if it is running. */
  void endJob(boolean completes) {
    if (!hasJobEnded()) {
      cluster.job.set(MANAGER, Json.read(completes ? COMPLETE : FAILED), "status");
      cluster.log();
    }
  }

  /**
   * Deletes the owner with the policy Orphan: the garbage collector first removes the owner
   * references from its dependents, and only then does the owner disappear.
   */
  void orphan() {
    String uid = String.valueOf(cluster.owner.get("metadata", "uid"));
    cluster.owner.deleteOrphaning();
    cluster.log();
    cluster.all.stream()
        .filter(object -> DeletionCluster.ownersOf(object).contains(uid))
        .forEach(object -> object.set(MANAGER, null, "metadata", "ownerReferences"));
    cluster.owner.delete();
    cluster.log();
  }

  /** The objects whose owners are all gone. */
  List<TrackedObject> garbage() {
    Set<Object> alive =
        cluster.all.stream().map(object -> object.get("metadata", "uid")).collect(toSet());
    return cluster.all.stream()
        .filter(
            object ->
                !DeletionCluster.ownersOf(object).isEmpty()
                    && DeletionCluster.ownersOf(object).stream().noneMatch(alive::contains))
        .toList();
  }

  void collect(TrackedObject garbage) {
    garbage.delete();
    if (garbage.equals(cluster.web)) {
      running.clear();
    }
    cluster.log();
  }
}

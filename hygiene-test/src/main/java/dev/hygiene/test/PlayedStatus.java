package dev.hygiene.test;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.Trees;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The status that an object's real controller would write, once the object has reached a stage.
 *
 * <p>For example, a Deployment with two ready pods gets a new template, and is {@link Stage#STUCK}.
 * The real controller has then started one extra pod that never becomes ready, so the status has
 * three replicas, of which one is updated and two are available, and the condition {@code
 * Progressing} is false.
 *
 * @param readyRevision the {@linkplain #revisionOf revision} at which the object was last ready, or
 *     null if it never was
 */
record PlayedStatus(Map<String, Object> object, Stage stage, @Nullable String readyRevision) {
  /** How far the controller has got. */
  enum Stage {
    /** It has seen the spec, and new pods are not ready yet. A Job runs. */
    WORKING,

    /** All pods are updated and ready. A Job is complete. */
    READY,

    /** New pods never become ready. A Job has failed. */
    STUCK
  }

  /** An address from the range that is reserved for documentation. */
  private static final String LOAD_BALANCER_IP = "192.0.2.1";

  /** The key is the API group and the resource's plural. */
  private static final Map<String, Function<PlayedStatus, Map<String, Object>>> BY_RESOURCE =
      Map.of(
          "apps/deployments", PlayedStatus::deployment,
          "apps/statefulsets", PlayedStatus::statefulSet,
          "apps/daemonsets", PlayedStatus::daemonSet,
          "apps/replicasets", PlayedStatus::replicaSet,
          "/replicationcontrollers", PlayedStatus::replicaSet,
          "batch/jobs", PlayedStatus::job,
          "/pods", PlayedStatus::pod,
          "/persistentvolumeclaims", PlayedStatus::claim,
          "/services", PlayedStatus::service,
          "networking.k8s.io/ingresses", PlayedStatus::loadBalancer);

  /**
   * A workload's pods: those of an earlier template, those of the stored one, and the ready ones.
   */
  private record Pods(long old, long updated, long ready) {
    long all() {
      return old + updated;
    }
  }

  static boolean isPlayed(Address address) {
    return BY_RESOURCE.containsKey(address.resource());
  }

  /** A name for the pod template, such as a StatefulSet's controller gives it. */
  static String revisionOf(Map<String, Object> object) {
    return Trees.get(object, "metadata", "name")
        + "-"
        + Integer.toHexString(Objects.hashCode(Trees.get(object, "spec", "template")));
  }

  /** Whether the object is a Job that has ended. The server lets nobody change its outcome. */
  static boolean hasEnded(Map<String, Object> object) {
    return conditionOf(object, "Complete") != null || conditionOf(object, "Failed") != null;
  }

  Map<String, Object> of(Address address) {
    return requireNonNull(BY_RESOURCE.get(address.resource())).apply(this);
  }

  /** Whether the template is not the one at which the object was last ready. */
  boolean isRolling() {
    return readyRevision != null && !readyRevision.equals(revisionOf(object));
  }

  /** Whether a roll is kept from finishing by the spec itself, however healthy the pods are. */
  boolean isHeldBySpec() {
    return isRolling() && (isSet("paused") || partition() > 0);
  }

  private Map<String, Object> deployment() {
    long wanted = replicas();
    boolean recreates = "Recreate".equals(Trees.get(object, "spec", "strategy", "type"));
    long mayLack = recreates ? 0 : share("maxUnavailable", wanted, false);
    long replacedAtOnce = recreates ? wanted : Math.min(wanted, mayLack);
    long startedAtOnce = Math.min(wanted, replacedAtOnce + share("maxSurge", wanted, true));
    Pods pods =
        isHeldBySpec()
            ? new Pods(wanted, 0, wanted)
            : pods(wanted, wanted - replacedAtOnce, startedAtOnce, "readyReplicas");
    Map<String, Object> status = counts(pods);
    status.put("updatedReplicas", pods.updated());
    status.put("unavailableReplicas", pods.all() - pods.ready());
    status.put(
        "conditions",
        List.of(
            pods.ready() >= wanted - mayLack
                ? condition("Available", "True", "MinimumReplicasAvailable")
                : condition("Available", "False", "MinimumReplicasUnavailable"),
            progressing()));
    return status;
  }

  /** A pod that fails after its roll has finished does not change this condition. */
  private Map<String, Object> progressing() {
    if (isSet("paused")) {
      return condition("Progressing", "Unknown", "DeploymentPaused");
    } else if (stage == Stage.READY || (readyRevision != null && !isRolling())) {
      return condition("Progressing", "True", "NewReplicaSetAvailable");
    }
    return stage == Stage.STUCK
        ? condition("Progressing", "False", "ProgressDeadlineExceeded")
        : condition("Progressing", "True", "ReplicaSetUpdated");
  }

  private Map<String, Object> statefulSet() {
    long wanted = replicas();
    long kept = Math.min(wanted, partition());
    long replaced = Math.min(1, wanted - kept);
    Pods pods = pods(wanted, wanted - replaced, replaced, "readyReplicas");
    if (stage == Stage.READY && isHeldBySpec()) {
      pods = new Pods(kept, wanted - kept, wanted);
    } else if (!isRolling()
        && "OrderedReady".equals(Trees.get(object, "spec", "podManagementPolicy"))) {
      // The next pod is made only when those before it are ready.
      pods = new Pods(0, Math.min(wanted, pods.ready() + 1), pods.ready());
    }
    boolean finished = !isRolling() || (stage == Stage.READY && kept == 0);
    Map<String, Object> status = counts(pods);
    status.put("updatedReplicas", pods.updated());
    status.put("updateRevision", revisionOf(object));
    status.put("currentReplicas", finished ? pods.updated() : pods.old());
    status.put("currentRevision", finished ? revisionOf(object) : requireNonNull(readyRevision));
    status.put("collisionCount", 0);
    return status;
  }

  /** The played cluster has one node. */
  private Map<String, Object> daemonSet() {
    long ready = pods(1, 0, 1, "numberReady").ready();
    return Map.of(
        "observedGeneration",
        generation(),
        "desiredNumberScheduled",
        1,
        "currentNumberScheduled",
        1,
        "updatedNumberScheduled",
        1,
        "numberReady",
        ready,
        "numberAvailable",
        ready,
        "numberUnavailable",
        1 - ready);
  }

  /** A new template replaces none of a ReplicaSet's pods. */
  private Map<String, Object> replicaSet() {
    Map<String, Object> status = counts(pods(replicas(), replicas(), 0, "readyReplicas"));
    status.put("fullyLabeledReplicas", replicas());
    return status;
  }

  /**
   * The pods at this stage.
   *
   * @param old how many pods of the earlier template are left while the first new ones start
   * @param started how many new ones start at first
   * @param readyField the status field that counts the pods that were ready until now
   */
  private Pods pods(long wanted, long old, long started, String readyField) {
    long wereReady = number(Trees.get(object, "status", readyField), 0);
    if (stage == Stage.READY) {
      return new Pods(0, wanted, wanted);
    } else if (isRolling()) {
      return new Pods(old, started, Math.min(old, wereReady));
    }
    return new Pods(0, wanted, stage == Stage.STUCK ? 0 : Math.min(wanted, wereReady));
  }

  private Map<String, Object> counts(Pods pods) {
    return new HashMap<>(
        Map.of(
            "observedGeneration", generation(),
            "replicas", pods.all(),
            "readyReplicas", pods.ready(),
            "availableReplicas", pods.ready()));
  }

  private Map<String, Object> job() {
    Map<String, Object> status = new HashMap<>(Map.of("ready", 0, "terminating", 0));
    if (isSet("suspend")) {
      status.put("conditions", List.of(condition("Suspended", "True", "JobSuspended")));
      return status;
    }
    status.put("startTime", requireNonNullElse(Trees.get(object, "status", "startTime"), now()));
    long completions = number(Trees.get(object, "spec", "completions"), 1);
    switch (stage) {
      case WORKING -> status.putAll(Map.of("active", 1, "ready", 1));
      case READY -> {
        status.putAll(Map.of("succeeded", completions, "completionTime", now()));
        status.put("conditions", ended("SuccessCriteriaMet", "Complete", "CompletionsReached"));
        if ("Indexed".equals(Trees.get(object, "spec", "completionMode")) && completions > 0) {
          status.put("completedIndexes", completions == 1 ? "0" : "0-" + (completions - 1));
        }
      }
      case STUCK -> {
        long retries = number(Trees.get(object, "spec", "backoffLimit"), 0);
        status.put("failed", Math.min(retries + 1, Integer.MAX_VALUE));
        status.put("conditions", ended("FailureTarget", "Failed", "BackoffLimitExceeded"));
      }
    }
    return status;
  }

  private List<Object> ended(String announcement, String outcome, String reason) {
    return List.of(condition(announcement, "True", reason), condition(outcome, "True", reason));
  }

  private Map<String, Object> pod() {
    boolean ready = stage == Stage.READY;
    List<Object> conditions = new ArrayList<>();
    for (String type : List.of("PodScheduled", "Initialized")) {
      conditions.add(condition(type, "True", ""));
    }
    for (String type : List.of("ContainersReady", "Ready")) {
      conditions.add(
          ready ? condition(type, "True", "") : condition(type, "False", "ContainersNotReady"));
    }
    String reason = stage == Stage.STUCK ? "CrashLoopBackOff" : "ContainerCreating";
    Object state =
        ready
            ? Map.of("running", Map.of("startedAt", now()))
            : Map.of("waiting", Map.of("reason", reason));
    List<?> containers =
        Trees.list(Trees.get(object, "spec", "containers")).stream()
            .map(Trees::map)
            .map(
                container ->
                    Map.of(
                        "name",
                        String.valueOf(container.get("name")),
                        "image",
                        String.valueOf(container.get("image")),
                        "ready",
                        ready,
                        "state",
                        state))
            .toList();
    Map<String, Object> status = new HashMap<>(Trees.map(object.get("status")));
    status.put("phase", stage == Stage.WORKING ? "Pending" : "Running");
    status.put("conditions", conditions);
    status.put("containerStatuses", containers);
    return status;
  }

  private Map<String, Object> claim() {
    return stage == Stage.READY
        ? Map.of(
            "phase", "Bound",
            "accessModes", Trees.list(Trees.get(object, "spec", "accessModes")),
            "capacity", Trees.map(Trees.get(object, "spec", "resources", "requests")))
        : Map.of("phase", "Pending");
  }

  private Map<String, Object> service() {
    return "LoadBalancer".equals(Trees.get(object, "spec", "type"))
        ? loadBalancer()
        : Trees.map(object.get("status"));
  }

  private Map<String, Object> loadBalancer() {
    List<?> addresses = stage == Stage.READY ? List.of(Map.of("ip", LOAD_BALANCER_IP)) : List.of();
    return Map.of("loadBalancer", Map.of("ingress", addresses));
  }

  /** A condition that keeps its time for as long as its status stays the same. */
  private Map<String, Object> condition(String type, String status, String reason) {
    Object earlier = conditionOf(object, type);
    Object since =
        status.equals(Trees.get(earlier, "status"))
            ? Trees.get(earlier, "lastTransitionTime")
            : null;
    return Map.of(
        "type", type,
        "status", status,
        "reason", reason,
        "lastTransitionTime", requireNonNullElse(since, now()));
  }

  private static @Nullable Object conditionOf(Map<String, Object> object, String type) {
    return Trees.list(Trees.get(object, "status", "conditions")).stream()
        .filter(condition -> type.equals(Trees.get(condition, "type")))
        .findFirst()
        .orElse(null);
  }

  /** A Deployment's {@code maxSurge} or {@code maxUnavailable}, which may be a percentage. */
  private long share(String field, long replicas, boolean roundUp) {
    Object value = Trees.get(object, "spec", "strategy", "rollingUpdate", field);
    return value instanceof String percent
        ? (Long.parseLong(percent.replace("%", "")) * replicas + (roundUp ? 99 : 0)) / 100
        : number(value, 0);
  }

  private long partition() {
    return number(Trees.get(object, "spec", "updateStrategy", "rollingUpdate", "partition"), 0);
  }

  private long replicas() {
    return number(Trees.get(object, "spec", "replicas"), 1);
  }

  private long generation() {
    return number(Trees.get(object, "metadata", "generation"), 0);
  }

  private boolean isSet(String flag) {
    return Objects.equals(Trees.get(object, "spec", flag), true);
  }

  private static long number(@Nullable Object value, long otherwise) {
    return value instanceof Long number ? number : otherwise;
  }

  private static String now() {
    return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
  }
}

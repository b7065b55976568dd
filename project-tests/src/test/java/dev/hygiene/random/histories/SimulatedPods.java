package dev.hygiene.random.histories;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.random.Json;
import dev.hygiene.random.Trees;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Simulates the workload's controller and the kubelet. A container reads the ConfigMap once, as it
 * starts. Each pod is stored on the server, with its true start time.
 */
final class SimulatedPods {
  private static final String KUBELET = "kubelet";

  /** A ReplicaSet or ControllerRevision, with the workload's annotations as it last had them. */
  record Revision(Object template, Map<String, Object> annotations) {}

  /** A running pod. */
  static final class Pod {
    private final Object template;
    private final TrackedObject stored;
    private int restarts;

    /** The value that its container read from the ConfigMap when it started. */
    Object read = "";

    Instant started = Instant.EPOCH;

    /** How many versions the ConfigMap had had when the container started. */
    int configVersion;

    /** Why the operator cannot know what this pod has read; null if it must know. */
    Tally.@Nullable Excuse excuse;

    private Pod(Object template, TrackedObject stored) {
      this.template = template;
      this.stored = stored;
    }

    Object template() {
      return template;
    }
  }

  private final TrackedObject workload;
  private final TrackedObject config;
  private final boolean onDelete;
  private final Supplier<TrackedObject> nextPod;
  private final List<Pod> running = new ArrayList<>();
  private final List<Revision> revisions = new ArrayList<>();

  SimulatedPods(
      TrackedObject workload,
      TrackedObject config,
      boolean onDelete,
      Supplier<TrackedObject> nextPod) {
    this.workload = workload;
    this.config = config;
    this.onDelete = onDelete;
    this.nextPod = nextPod;
  }

  /**
   * Starts and ends pods to match the stored workload. Scaling down ends the oldest pods, because
   * the newer ones may have read a passing edit that the operator must notice.
   */
  void sync() {
    Object template = workload.get("spec", "template");
    if (template == null) {
      end(pod -> true);
      revisions.clear();
      return;
    }
    revisions.removeIf(revision -> revision.template().equals(template));
    revisions.add(new Revision(template, Trees.map(workload.get("metadata", "annotations"))));
    end(pod -> !onDelete && !pod.template.equals(template));
    int replicas = ((Number) requireNonNull(workload.get("spec", "replicas"))).intValue();
    end(List.copyOf(running.subList(0, Math.max(0, running.size() - replicas)))::contains);
    while (config.get("data", "mode") != null && running.size() < replicas) {
      Pod pod = new Pod(template, nextPod.get());
      Map<String, Object> tree = Trees.copyMap(Trees.map(template));
      Trees.open(tree, "metadata").put("name", pod.stored.name());
      pod.stored.create(KUBELET, Json.write(tree));
      running.add(pod);
      start(pod);
    }
    if (onDelete) {
      long updated = running.stream().filter(pod -> pod.template.equals(template)).count();
      Map<String, Object> status =
          Map.of("replicas", running.size(), "updatedReplicas", (int) updated);
      if (!status.entrySet().stream()
          .allMatch(
              count ->
                  count
                      .getValue()
                      .equals(requireNonNullElse(workload.get("status", count.getKey()), 0)))) {
        workload.set("kube-controller-manager", status, "status");
      }
    }
  }

  List<Pod> running() {
    return List.copyOf(running);
  }

  /** Evicts one pod, or has its container crash and start again. */
  String disrupt(int which, boolean evict) {
    if (running.isEmpty() || config.get("data", "mode") == null) {
      return "none";
    }
    Pod pod = running.get(which % running.size());
    if (evict) {
      end(pod::equals);
      sync();
    } else {
      start(pod);
    }
    return "reading " + config.get("data", "mode");
  }

  void deleteIfOnDelete(Predicate<Pod> chosen) {
    end(pod -> onDelete && chosen.test(pod));
    sync();
  }

  /** The revision that a rollout undo restores; null if there has been only one revision. */
  @Nullable Revision previous() {
    return revisions.size() < 2 ? null : revisions.get(revisions.size() - 2);
  }

  private void start(Pod pod) {
    pod.read = requireNonNull(config.get("data", "mode"));
    pod.started = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    pod.configVersion = config.count();
    pod.excuse = null;
    Object state = Map.of("running", Map.of("startedAt", pod.started.toString()));
    pod.stored.set(
        KUBELET,
        List.of(Map.of("name", "app", "restartCount", pod.restarts++, "state", state)),
        "status",
        "containerStatuses");
  }

  private void end(Predicate<Pod> chosen) {
    for (Pod pod : running.stream().filter(chosen).toList()) {
      pod.stored.delete();
      running.remove(pod);
    }
  }
}

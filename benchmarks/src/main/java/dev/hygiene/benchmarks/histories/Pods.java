package dev.hygiene.benchmarks.histories;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Plays the workload's controller and the kubelet: a pod reads the ConfigMap once, as it starts.
 */
final class Pods {
  /** A ReplicaSet or ControllerRevision, with the workload's annotations as it last had them. */
  record Revision(Object template, Map<String, Object> annotations) {}

  /** A running pod, the value that it read, and whether the operator can know that. */
  record Pod(Object template, Object read, boolean excused) {}

  private final Watched workload;
  private final Watched config;
  private final boolean onDelete;
  private final List<Pod> running = new ArrayList<>();
  private final List<Revision> revisions = new ArrayList<>();

  Pods(Watched workload, Watched config, boolean onDelete) {
    this.workload = workload;
    this.config = config;
    this.onDelete = onDelete;
  }

  /** Follows the stored objects. Scaling down ends the oldest pods, which hides the least. */
  void sync() {
    Object template = workload.get("spec", "template");
    if (template == null) {
      running.clear();
      revisions.clear();
      return;
    }
    revisions.removeIf(revision -> revision.template().equals(template));
    revisions.add(new Revision(template, Trees.map(workload.get("metadata", "annotations"))));
    running.removeIf(pod -> !onDelete && !pod.template().equals(template));
    int replicas = ((Number) requireNonNull(workload.get("spec", "replicas"))).intValue();
    running.subList(0, Math.max(0, running.size() - replicas)).clear();
    Object value = config.get("data", "mode");
    while (value != null && running.size() < replicas) {
      running.add(new Pod(template, value, false));
    }
  }

  List<Pod> running() {
    return List.copyOf(running);
  }

  void deleteIfOnDelete(Predicate<Pod> chosen) {
    running.removeIf(pod -> onDelete && chosen.test(pod));
    sync();
  }

  /** Overlooks what these pods have read. */
  void excuse(Predicate<Pod> chosen) {
    running.replaceAll(pod -> chosen.test(pod) ? new Pod(pod.template(), pod.read(), true) : pod);
  }

  /** What a rollback goes to; null if there has been only one revision. */
  @Nullable Revision previous() {
    return revisions.size() < 2 ? null : revisions.get(revisions.size() - 2);
  }
}

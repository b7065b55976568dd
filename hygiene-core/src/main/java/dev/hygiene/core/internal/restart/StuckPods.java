package dev.hygiene.core.internal.restart;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Finds the pods on which a StatefulSet's roll is stuck. Its controller replaces no pod while any
 * is not ready, not even the unready one. So after a broken template has left a failing pod, a
 * corrected template never reaches that pod.
 */
public final class StuckPods {
  private static final Path REPLICAS = Path.of("status", "replicas");
  private static final Path READY_REPLICAS = Path.of("status", "readyReplicas");

  private StuckPods() {}

  /**
   * Whether the StatefulSet's status suggests a stuck pod, so that listing the pods is worthwhile.
   */
  public static boolean mayExist(Copy workload) {
    if (RolloutStatus.count(workload.peek(READY_REPLICAS))
        >= RolloutStatus.count(workload.peek(REPLICAS))) {
      return false;
    }
    Map<String, Object> tree = workload.content(true);
    Object status = tree.get("status");
    return Trees.get(status, "updateRevision") != null
        && RolloutStatus.hasObserved(status, workload.generation())
        && RolloutStatus.hasOldPods(workload)
        && !"OnDelete".equals(Trees.get(tree, "spec", "updateStrategy", "type"))
        && !"Parallel".equals(Trees.get(tree, "spec", "podManagementPolicy"));
  }

  /**
   * The pods that are outdated and not ready. There are none while an updated pod is not ready,
   * since the new revision may be broken too.
   */
  public static List<Map<String, Object>> among(RunningPods running, Copy workload) {
    Map<String, Object> tree = workload.content(true);
    Object revision = Trees.get(tree, "status", "updateRevision");
    long first =
        RolloutStatus.count(Trees.get(tree, "spec", "updateStrategy", "rollingUpdate", "partition"))
            + RolloutStatus.count(Trees.get(tree, "spec", "ordinals", "start"));
    List<Map<String, Object>> unready =
        running.pods().stream()
            .filter(pod -> isOwnedBy(pod, workload.uid()) && !isReady(pod))
            .toList();
    if (!mayExist(workload)
        || unready.stream()
            .anyMatch(
                pod ->
                    Objects.equals(
                        revision,
                        Trees.get(pod, "metadata", "labels", "controller-revision-hash")))) {
      return List.of();
    }
    return unready.stream()
        .filter(
            pod ->
                RolloutStatus.count(
                        String.valueOf(Trees.get(pod, "metadata", "name")).replaceFirst(".*-", ""))
                    >= first)
        .toList();
  }

  private static boolean isOwnedBy(Map<String, Object> pod, String uid) {
    return Trees.list(Trees.get(pod, "metadata", "ownerReferences")).stream()
        .anyMatch(owner -> uid.equals(Trees.get(owner, "uid")));
  }

  private static boolean isReady(Map<String, Object> pod) {
    return Trees.list(Trees.get(pod, "status", "conditions")).stream()
        .anyMatch(
            condition ->
                "Ready".equals(Trees.get(condition, "type"))
                    && "True".equals(Trees.get(condition, "status")));
  }
}

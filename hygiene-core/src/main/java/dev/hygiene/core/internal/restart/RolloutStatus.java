package dev.hygiene.core.internal.restart;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.stored.BaselineNotes;
import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads from a workload's status whether all its pods run the stored template and are available.
 */
public final class RolloutStatus {
  /**
   * The status fields in which a kind counts its pods. {@code wanted} is a path from the object's
   * root, since it is usually in the spec.
   */
  private record Counts(Path wanted, String all, String updated, String available) {
    boolean areSettled(Map<String, Object> workload) {
      Object status = workload.get("status");
      long target = count(wanted.valueIn(workload));
      long updatedPods = count(Trees.get(status, updated));
      return updatedPods >= target
          && count(Trees.get(status, all)) <= updatedPods
          && count(Trees.get(status, available)) >= target;
    }
  }

  private static final Path REPLICAS = Path.of("spec", "replicas");
  private static final String UPDATED = "updatedReplicas";
  private static final Counts BY_READY = new Counts(REPLICAS, "replicas", UPDATED, "readyReplicas");

  /**
   * A ReplicaSet or ReplicationController replaces no pod for a new template, and has no count of
   * updated pods. So it counts as rolled out only when it has no pods at all.
   */
  private static final Map<String, Counts> COUNTS =
      Map.of(
          "Deployment.apps",
          new Counts(REPLICAS, "replicas", UPDATED, "availableReplicas"),
          "StatefulSet.apps",
          BY_READY,
          "DaemonSet.apps",
          new Counts(
              Path.of("status", "desiredNumberScheduled"),
              "currentNumberScheduled",
              "updatedNumberScheduled",
              "numberAvailable"),
          "ReplicaSet.apps",
          BY_READY,
          "ReplicationController",
          BY_READY);

  private static final Set<String> READY_TYPES = Set.of("Ready", "Available");

  private RolloutStatus() {}

  /** Whether this is a built-in kind that runs pods. */
  public static boolean isWorkload(ApiKind kind) {
    return COUNTS.containsKey(kind.withGroup()) || PodReplacement.runsToCompletion(kind);
  }

  /** False if no controller has written its status yet, so that it has no running pod. */
  public static boolean mayHavePods(Copy workload) {
    return Trees.map(workload.content(true).get("status")).values().stream()
        .anyMatch(RolloutStatus::isSet);
  }

  /** Whether the status proves that no pod of an earlier template is left. */
  public static boolean isRolledOut(ApiKind kind, Copy workload) {
    Map<String, Object> tree = workload.content(true);
    Map<String, Object> status = Trees.map(tree.get("status"));
    if (PodReplacement.runsToCompletion(kind)) {
      return !isSet(status.get("active"));
    }
    return hasObserved(status, workload.generation()) && isSettled(kind, tree);
  }

  /** Whether the status counts pods of an earlier template. */
  public static boolean hasOldPods(Copy workload) {
    Object status = workload.content(true).get("status");
    return COUNTS.values().stream()
        .anyMatch(
            counts ->
                count(Trees.get(status, counts.all()))
                    > count(Trees.get(status, counts.updated())));
  }

  /** Whether the workload's controller is replacing pods of an earlier template by itself. */
  static boolean isReplacingPods(Copy workload) {
    return hasOldPods(workload)
        && !"OnDelete".equals(Trees.get(workload.content(true), "spec", "updateStrategy", "type"));
  }

  /**
   * Whether the status shows a roll that has begun and not finished. The start of a new workload is
   * not a roll, and neither is a pod that fails after its roll has finished.
   */
  public static boolean showsRoll(ApiKind kind, Copy workload) {
    Map<String, Object> tree = workload.content(true);
    Object status = tree.get("status");
    Object revision = Trees.get(status, "updateRevision");
    boolean finished =
        (revision != null && revision.equals(Trees.get(status, "currentRevision")))
            || hasCondition(status, "NewReplicaSetAvailable");
    return workload.generation() > 1
        && mayHavePods(workload)
        && PodReplacement.rolls(kind)
        && ((countsOf(kind, status) != null && hasOldPods(workload))
            || (!finished && !isSettled(kind, tree)));
  }

  /**
   * Whether the workload is rolling, or has a generation that its controller has not observed yet
   * and that may start a roll.
   */
  public static boolean mayBeRolling(ApiKind kind, Workload workload) {
    Copy copy = workload.copy();
    BaselineNotes.Wait wait = workload.notes().waiting();
    // Recording a waiting roll in the baseline can raise the generation too, but starts no roll.
    long generation =
        wait != null && wait.template().equals(workload.digestOfTemplate())
            ? wait.generation()
            : copy.generation();
    return showsRoll(kind, copy)
        || (COUNTS.containsKey(kind.withGroup())
            && PodReplacement.rolls(kind)
            && mayHavePods(copy)
            && !hasObserved(copy.content(true).get("status"), generation));
  }

  /**
   * Whether the workload has pods and none is ready, so that a roll cannot reduce its availability.
   */
  public static boolean isDown(Workload workload) {
    Object status = workload.copy().content(true).get("status");
    return !workload.hasReadyPods()
        && COUNTS.values().stream().anyMatch(counts -> count(Trees.get(status, counts.all())) > 0);
  }

  /** Whether the workload's controller reports that the roll has exceeded its progress deadline. */
  public static boolean hasMissedDeadline(Copy workload) {
    return hasCondition(workload.content(true).get("status"), "ProgressDeadlineExceeded");
  }

  private static boolean hasCondition(@Nullable Object status, String reason) {
    return Trees.list(Trees.get(status, "conditions")).stream()
        .anyMatch(condition -> reason.equals(Trees.get(condition, "reason")));
  }

  static boolean hasObserved(@Nullable Object status, long generation) {
    return Stream.concat(
            Stream.ofNullable(status), Trees.list(Trees.get(status, "conditions")).stream())
        .anyMatch(part -> count(Trees.get(part, "observedGeneration")) >= generation);
  }

  /** Null for a custom kind that does not count its updated pods. */
  private static @Nullable Counts countsOf(ApiKind kind, @Nullable Object status) {
    return COUNTS.getOrDefault(
        kind.withGroup(), Trees.get(status, UPDATED) == null ? null : BY_READY);
  }

  /**
   * Whether the counts or conditions show only updated and available pods, whatever generation they
   * are about.
   */
  public static boolean isSettled(ApiKind kind, Map<String, Object> workload) {
    Object status = workload.get("status");
    Counts counts = countsOf(kind, status);
    return counts == null
        ? Trees.list(Trees.get(status, "conditions")).stream().noneMatch(RolloutStatus::isNotReady)
        : counts.areSettled(workload);
  }

  private static boolean isNotReady(Object condition) {
    return READY_TYPES.contains(String.valueOf(Trees.get(condition, "type")))
        && !"True".equals(Trees.get(condition, "status"));
  }

  private static boolean isSet(@Nullable Object value) {
    return value != null && !Trees.isEmpty(value) && !Long.valueOf(0).equals(Trees.scalar(value));
  }

  /**
   * Reads a count or generation. The server omits zeros, and some custom resources write a
   * generation as text.
   */
  public static long count(@Nullable Object value) {
    return Math.max(0, Copy.versionOf(String.valueOf(Trees.scalar(requireNonNullElse(value, 0)))));
  }
}

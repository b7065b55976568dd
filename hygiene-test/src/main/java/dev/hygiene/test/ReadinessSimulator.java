package dev.hygiene.test;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.internal.Rest;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/**
 * Stands in for controllers and kubelets, by writing a status that makes every workload, pod and
 * volume claim ready, and every Job complete, as soon as it is stored. It creates no pods.
 */
final class ReadinessSimulator {
  static final String FIELD_MANAGER = "scenario-controllers";

  /** Builds the ready status of an object. The key is the API group and the resource's plural. */
  private static final Map<String, Function<Map<String, Object>, Map<String, Object>>>
      READY_STATUS =
          Map.of(
              "apps/deployments",
                  object ->
                      withReadyReplicas(
                          object,
                          Map.of(
                              "updatedReplicas",
                              replicas(object),
                              "conditions",
                              trueConditions(
                                  "Available",
                                  "MinimumReplicasAvailable",
                                  "Progressing",
                                  "NewReplicaSetAvailable"))),
              "apps/replicasets",
                  object ->
                      withReadyReplicas(object, Map.of("fullyLabeledReplicas", replicas(object))),
              "apps/statefulsets",
                  object ->
                      withReadyReplicas(
                          object,
                          Map.of(
                              "updatedReplicas",
                              replicas(object),
                              "currentReplicas",
                              replicas(object),
                              "currentRevision",
                              revision(object),
                              "updateRevision",
                              revision(object))),
              "apps/daemonsets",
                  object ->
                      Map.of(
                          "observedGeneration",
                          generation(object),
                          "desiredNumberScheduled",
                          1,
                          "currentNumberScheduled",
                          1,
                          "updatedNumberScheduled",
                          1,
                          "numberReady",
                          1,
                          "numberAvailable",
                          1),
              "batch/jobs", ReadinessSimulator::completedJobStatus,
              "/pods",
                  object ->
                      Map.of(
                          "phase",
                          "Running",
                          "conditions",
                          trueConditions("ContainersReady", "Ready", "Ready", "Ready")),
              "/persistentvolumeclaims", object -> Map.of("phase", "Bound"));

  private final Rest rest;
  private final Journal journal;
  private final Set<Long> versionsWritten = new HashSet<>();
  private int revisionsHandled;

  ReadinessSimulator(Rest rest, Journal journal) {
    this.rest = rest;
    this.journal = journal;
  }

  /**
   * Writes a ready status to each object that was created, or got a new generation, since the last
   * call.
   */
  void markNewObjectsReady() {
    for (Revision revision : journal.since(revisionsHandled)) {
      revisionsHandled++;
      var status = READY_STATUS.get(revision.address().group() + "/" + revision.address().plural());
      Map<String, Object> object = revision.after();
      if (status != null
          && object != null
          && (revision.before() == null || revision.generationsGained() > 0)) {
        String reply =
            rest.reply(
                "PATCH",
                revision.target().path() + "/status?fieldManager=" + FIELD_MANAGER,
                "application/merge-patch+json",
                Json.write(Map.of("status", status.apply(object))));
        versionsWritten.add(Revision.versionOf(Json.readObject(reply.strip())));
      }
    }
  }

  /** Whether the revision is one of the status updates that this class made. */
  boolean wrote(Revision revision) {
    return revision.after() != null
        && revision.generationsGained() == 0
        && revision.before() != null
        && versionsWritten.contains(Revision.versionOf(revision.after()));
  }

  private static Map<String, Object> withReadyReplicas(
      Map<String, Object> object, Map<String, Object> more) {
    Map<String, Object> status = new HashMap<>(more);
    List.of("replicas", "readyReplicas", "availableReplicas")
        .forEach(count -> status.put(count, replicas(object)));
    status.put("observedGeneration", generation(object));
    return status;
  }

  private static Map<String, Object> completedJobStatus(Map<String, Object> job) {
    Object time = requireNonNull(Trees.get(job, "metadata", "creationTimestamp"));
    return Map.of(
        "succeeded",
        requireNonNullElse(Trees.get(job, "spec", "completions"), 1),
        "startTime",
        time,
        "completionTime",
        time,
        "conditions",
        trueConditions(
            "SuccessCriteriaMet", "CompletionsReached", "Complete", "CompletionsReached"));
  }

  private static List<Object> trueConditions(
      String first, String firstReason, String second, String secondReason) {
    return List.of(
        Map.of("type", first, "status", "True", "reason", firstReason),
        Map.of("type", second, "status", "True", "reason", secondReason));
  }

  private static Object replicas(Map<String, Object> object) {
    return requireNonNullElse(Trees.get(object, "spec", "replicas"), 1);
  }

  private static Object generation(Map<String, Object> object) {
    return requireNonNull(Trees.get(object, "metadata", "generation"));
  }

  private static String revision(Map<String, Object> object) {
    return Trees.get(object, "metadata", "name")
        + "-"
        + Integer.toHexString(Objects.hashCode(Trees.get(object, "spec", "template")));
  }
}

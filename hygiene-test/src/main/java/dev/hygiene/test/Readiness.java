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
 * Plays controllers and kubelets just so far that every workload, pod and claim is ready at once.
 */
final class Readiness {
  static final String MANAGER = "scenario-controllers";

  private static final Map<String, Function<Map<String, Object>, Map<String, Object>>> STATUS =
      Map.of(
          "apps/deployments",
              object ->
                  replicated(
                      object,
                      Map.of(
                          "updatedReplicas",
                          replicas(object),
                          "conditions",
                          conditions(
                              "Available",
                              "MinimumReplicasAvailable",
                              "Progressing",
                              "NewReplicaSetAvailable"))),
          "apps/replicasets",
              object -> replicated(object, Map.of("fullyLabeledReplicas", replicas(object))),
          "apps/statefulsets",
              object ->
                  replicated(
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
          "batch/jobs", Readiness::completed,
          "/pods",
              object ->
                  Map.of(
                      "phase",
                      "Running",
                      "conditions",
                      conditions("ContainersReady", "Ready", "Ready", "Ready")),
          "/persistentvolumeclaims", object -> Map.of("phase", "Bound"));

  private final Rest rest;
  private final Journal journal;
  private final Set<Long> versionsWritten = new HashSet<>();
  private int seen;

  Readiness(Rest rest, Journal journal) {
    this.rest = rest;
    this.journal = journal;
  }

  /** Gives a status to each object that is new, or has a new generation. */
  void catchUp() {
    for (Revision revision : journal.since(seen)) {
      seen++;
      var status = STATUS.get(revision.address().group() + "/" + revision.address().plural());
      Map<String, Object> object = revision.after();
      if (status != null
          && object != null
          && (revision.before() == null || revision.generationsGained() > 0)) {
        String reply =
            rest.reply(
                "PATCH",
                revision.target().path() + "/status?fieldManager=" + MANAGER,
                "application/merge-patch+json",
                Json.write(Map.of("status", status.apply(object))));
        versionsWritten.add(Revision.versionOf(Json.readObject(reply.strip())));
      }
    }
  }

  boolean wrote(Revision revision) {
    return revision.after() != null
        && revision.generationsGained() == 0
        && revision.before() != null
        && versionsWritten.contains(Revision.versionOf(revision.after()));
  }

  private static Map<String, Object> replicated(
      Map<String, Object> object, Map<String, Object> more) {
    Map<String, Object> status = new HashMap<>(more);
    List.of("replicas", "readyReplicas", "availableReplicas")
        .forEach(count -> status.put(count, replicas(object)));
    status.put("observedGeneration", generation(object));
    return status;
  }

  private static Map<String, Object> completed(Map<String, Object> job) {
    Object time = requireNonNull(Trees.get(job, "metadata", "creationTimestamp"));
    return Map.of(
        "succeeded",
        requireNonNullElse(Trees.get(job, "spec", "completions"), 1),
        "startTime",
        time,
        "completionTime",
        time,
        "conditions",
        conditions("SuccessCriteriaMet", "CompletionsReached", "Complete", "CompletionsReached"));
  }

  private static List<Object> conditions(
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

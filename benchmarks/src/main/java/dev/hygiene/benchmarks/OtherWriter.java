package dev.hygiene.benchmarks;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.Map;

/** Writes to an object under field managers other than the operator's. */
final class OtherWriter {
  /** By kind, the status patch of the object's controller. %1$d is the number of ready replicas. */
  private static final Map<String, String> STATUS_PATCHES =
      Map.of(
          "Deployment",
          """
          {"metadata": {"annotations": {"deployment.kubernetes.io/revision": "1"}},
           "status": {"observedGeneration": 1, "replicas": 2, "updatedReplicas": 2,
            "readyReplicas": %1$d, "availableReplicas": %1$d, "conditions": [
             {"type": "Available", "status": "True", "reason": "MinimumReplicasAvailable",
              "message": "Deployment has minimum availability.",
              "lastUpdateTime": "2026-01-01T00:00:00Z", "lastTransitionTime": "2026-01-01T00:00:00Z"},
             {"type": "Progressing", "status": "True", "reason": "NewReplicaSetAvailable",
              "message": "ReplicaSet web-5d78c9869d has successfully progressed.",
              "lastUpdateTime": "2026-01-01T00:00:00Z", "lastTransitionTime": "2026-01-01T00:00:00Z"}]}}
          """,
          "Route",
          "{\"status\": {\"observedGeneration\": 1}}",
          "HTTPRoute",
          "{\"status\": {\"parents\": [{\"controllerName\": \"example.com/gateway\"}]}}",
          "StatefulSet",
          """
          {"status": {"observedGeneration": 1, "replicas": 2, "updatedReplicas": 2,
            "currentReplicas": 2, "readyReplicas": %1$d, "availableReplicas": %1$d,
            "currentRevision": "database-7c9d6f5b48", "updateRevision": "database-7c9d6f5b48"}}
          """);

  private OtherWriter() {}

  static <T extends HasMetadata> T patch(KubernetesClient client, T object, Map<String, ?> patch) {
    return client
        .resource(object)
        .patch(mergePatchBy("other-writer"), client.getKubernetesSerialization().asJson(patch));
  }

  /** Writes the status that the object's controller would. A workload has two replicas. */
  static HasMetadata reportStatus(KubernetesClient client, HasMetadata object, int readyReplicas) {
    String patch = requireNonNull(STATUS_PATCHES.get(object.getKind()));
    return client
        .resource(object)
        .subresource("status")
        .patch(mergePatchBy("kube-controller-manager"), patch.formatted(readyReplicas));
  }

  private static PatchContext mergePatchBy(String manager) {
    PatchContext context = PatchContext.of(PatchType.JSON_MERGE);
    context.setFieldManager(manager);
    return context;
  }
}

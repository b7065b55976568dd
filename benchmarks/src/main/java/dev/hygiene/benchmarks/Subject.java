package dev.hygiene.benchmarks;

import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;

/** A sort of object whose decisions are timed. */
public enum Subject {
  /** Its items are env vars. */
  DEPLOYMENT(20),
  /** A custom resource without a class. Its items are backends. */
  GENERIC(3),
  /** The same resource as a {@link Route}. */
  TYPED(3);

  /** What the Deployment controller writes once a rollout is complete. */
  private static final String ROLLED_OUT =
      """
        {"metadata": {"annotations": {"deployment.kubernetes.io/revision": "1"}},
         "status": {"observedGeneration": 1, "replicas": 2, "updatedReplicas": 2,
          "readyReplicas": 2, "availableReplicas": 2, "conditions": [
           {"type": "Available", "status": "True", "reason": "MinimumReplicasAvailable",
            "message": "Deployment has minimum availability.",
            "lastUpdateTime": "2026-01-01T00:00:00Z", "lastTransitionTime": "2026-01-01T00:00:00Z"},
           {"type": "Progressing", "status": "True", "reason": "NewReplicaSetAvailable",
            "message": "ReplicaSet web-5d78c9869d has successfully progressed.",
            "lastUpdateTime": "2026-01-01T00:00:00Z", "lastTransitionTime": "2026-01-01T00:00:00Z"}]}}
      """;

  /** How many items an everyday object has. */
  final int usualItems;

  Subject(int usualItems) {
    this.usualItems = usualItems;
  }

  /** A desired object for a new namespace, whose kind the server serves. */
  HasMetadata desired(ControlPlane plane, int items) {
    String namespace = plane.newNamespace();
    if (this == DEPLOYMENT) {
      return Manifests.deployment(namespace, "web", items);
    }
    Route.install(plane);
    Route route = Manifests.typedRoute(namespace, "web", items);
    return this == TYPED
        ? route
        : plane
            .client()
            .getKubernetesSerialization()
            .convertValue(route, GenericKubernetesResource.class);
  }

  /** Writes the status that the object's controller would. */
  HasMetadata reportOn(KubernetesClient client, HasMetadata created) {
    PatchContext patch = PatchContext.of(PatchType.JSON_MERGE);
    patch.setFieldManager("kube-controller-manager");
    return client
        .resource(created)
        .subresource("status")
        .patch(
            patch, this == DEPLOYMENT ? ROLLED_OUT : "{\"status\": {\"observedGeneration\": 1}}");
  }
}

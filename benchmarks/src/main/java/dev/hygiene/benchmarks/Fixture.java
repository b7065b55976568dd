package dev.hygiene.benchmarks;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.fabric8.Hygiene;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

/**
 * One Deployment that a real server has stored and a controller has reported on, with each matcher
 * in the state that is to be measured. Its methods tell whether there is nothing to do.
 */
final class Fixture {
  final Deployment desired;
  final Deployment live;

  private final KubernetesSerialization serialization;
  private final Josdk josdk;

  /** Has a receipt for the version that is live. */
  private final Hygiene upToDate;

  /** Has the receipt of its write, which the controller's status update has overtaken. */
  private final Hygiene overtaken;

  private final Hygiene forgetful;

  Fixture(KubernetesClient client, String namespace, int envVars) {
    serialization = client.getKubernetesSerialization();
    desired = Manifests.deployment(namespace, "web", envVars);
    josdk = new Josdk(client);
    overtaken = Hygiene.create(client, Manifests.MANAGER);
    live = reportOn(client, overtaken.apply(desired).resource());
    upToDate = Hygiene.create(client, Manifests.MANAGER);
    upToDate.apply(desired, live);
    forgetful = Hygiene.builder(client, Manifests.MANAGER).maxReceipts(0).build();
  }

  boolean josdk(Deployment wanted, Deployment stored) {
    return josdk.matches(wanted, stored);
  }

  boolean withReceipt(Deployment wanted, Deployment stored) {
    return upToDate.apply(wanted, stored).outcome() == Outcome.UNCHANGED;
  }

  // An apply would renew the receipt, and so take this way only once.
  boolean afterStatusUpdate(Deployment wanted, Deployment stored) {
    return overtaken.drift(wanted, stored).isEmpty();
  }

  boolean withoutReceipt(Deployment wanted, Deployment stored) {
    return forgetful.apply(wanted, stored).outcome() == Outcome.UNCHANGED;
  }

  String serialise() {
    return serialization.asJson(desired);
  }

  /** Writes what the Deployment controller writes once a rollout is complete. */
  private static Deployment reportOn(KubernetesClient client, Deployment created) {
    String report =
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
    PatchContext patch = PatchContext.of(PatchType.JSON_MERGE);
    patch.setFieldManager("kube-controller-manager");
    return client.resource(created).subresource("status").patch(patch, report);
  }
}

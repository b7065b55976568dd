package dev.hygiene.benchmarks;

import dev.hygiene.fabric8.Hygiene;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import org.jspecify.annotations.Nullable;

/** Reconciles single objects. A new instance stands for an operator that has just started. */
interface ObjectReconciler {
  /** Brings one object to its desired state. */
  void reconcile(HasMetadata desired, @Nullable HasMetadata cached);

  static ObjectReconciler hygienic(KubernetesClient client) {
    return Hygiene.create(client, Manifests.MANAGER)::apply;
  }

  static ObjectReconciler josdk(KubernetesClient client) {
    return new PlainJosdk(client)::reconcile;
  }
}

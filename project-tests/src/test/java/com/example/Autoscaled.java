package com.example;

import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.Hygiene;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;

class Autoscaled {
  private final Hygiene hygiene;

  Autoscaled(KubernetesClient client) {
    hygiene = Hygiene.builder(client, "wiki").leaveToOthers(".spec.replicas").build();
  }

  ApplyResult<StatefulSet> apply(StatefulSet desired) {
    return hygiene.apply(desired);
  }
}

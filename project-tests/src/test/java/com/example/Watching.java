package com.example;

import dev.hygiene.fabric8.Hygiene;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.List;
import java.util.Queue;

class Watching {
  static Hygiene connect(
      KubernetesClient client,
      List<SharedIndexInformer<? extends HasMetadata>> informers,
      Queue<String> ownersToReconcile) {
    var builder = Hygiene.builder(client, "wiki");
    informers.forEach(builder::cache);
    Hygiene hygiene = builder.build();
    var handler = hygiene.waking(owner -> ownersToReconcile.add(owner.key()));
    informers.forEach(informer -> informer.addEventHandler(handler));
    return hygiene;
  }
}

package com.example;

import static dev.hygiene.fabric8.ChildOption.after;
import static dev.hygiene.fabric8.ChildOption.generated;

import dev.hygiene.fabric8.Children;
import dev.hygiene.fabric8.Hygiene;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;

class WikiController {
  private final Hygiene hygiene;

  WikiController(KubernetesClient client) {
    hygiene = Hygiene.builder(client, "wiki").recreateIfImmutable(Job.class::isInstance).build();
  }

  void reconcile(Wiki wiki) {
    Job migration = Parts.migration(wiki);
    Children children =
        Children.of(migration)
            .add(Parts.password(wiki), generated())
            .add(Parts.servers(wiki), after(migration));
    hygiene.applyStatus(wiki, hygiene.applyChildren(wiki, children).ready());
  }
}

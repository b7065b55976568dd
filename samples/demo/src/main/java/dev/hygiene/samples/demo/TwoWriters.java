package dev.hygiene.samples.demo;

import dev.hygiene.core.drift.Fight;
import dev.hygiene.fabric8.listen.HygieneListener;
import dev.hygiene.fabric8.watch.FightWatcher;
import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** Two Flux installations apply one Deployment under one manager name, and a bystander watches. */
final class TwoWriters {
  private static final int ROUNDS = 4;
  private static final int FIELDS_IN_DISPUTE = 2;
  private static final String MANIFEST =
      """
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: source-controller
        labels: {kustomize.toolkit.fluxcd.io/name: %s}
      spec:
        selector: {matchLabels: {app: source-controller}}
        template:
          metadata: {labels: {app: source-controller}}
          spec: {containers: [{name: manager, image: "%s"}]}
      """;

  private TwoWriters() {}

  static Act play(ControlPlane plane) {
    List<String> fights = new CopyOnWriteArrayList<>();
    var named = new CompletableFuture<Boolean>();
    HygieneListener listener =
        new HygieneListener() {
          @Override
          public void fight(HasMetadata object, Fight fight) {
            fights.add("   - " + fight + "\n");
            if (fights.size() == FIELDS_IN_DISPUTE) {
              named.complete(true);
            }
          }
        };
    KubernetesClient client = plane.client();
    String namespace = plane.newNamespace();
    try (var bystander = client.apps().deployments().inNamespace(namespace).inform()) {
      bystander.addEventHandler(FightWatcher.create(listener));
      for (int round = 0; round < ROUNDS; round++) {
        sync(client, namespace, MANIFEST.formatted("flux-system", "source-controller:1.4"));
        sync(client, namespace, MANIFEST.formatted("platform", "source-controller:1.3"));
      }
      boolean inTime = named.completeOnTimeout(false, 1, TimeUnit.MINUTES).join();
      return new Act(
          "Two Flux installations apply one Deployment, under one field manager name\n\n"
              + "   The server reports no conflict. Within %d rounds, a FightWatcher says:\n%s"
                  .formatted(ROUNDS, String.join("", fights)),
          inTime ? List.of() : List.of("The watcher did not name both fields."));
    }
  }

  private static void sync(KubernetesClient client, String namespace, String manifest) {
    // Not forced, so a conflict would throw.
    client
        .resource(manifest)
        .inNamespace(namespace)
        .fieldManager("kustomize-controller")
        .serverSideApply();
  }
}

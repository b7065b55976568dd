package dev.hygiene.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.RestartHash;
import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/**
 * Weighs receipts as all that a {@link Hygiene} keeps alive, divided by its objects. That counts
 * the key, the cache's node and tables, and whatever else is remembered of an object.
 */
final class ReceiptSize {
  /** Just past a power of two, where the cache's tables are at their emptiest. */
  private static final int OBJECTS = 2_100;

  private ReceiptSize() {}

  static void run(Targets targets) {
    try (ControlPlane plane = ControlPlane.start()) {
      KubernetesClient client = plane.client();
      String namespace = plane.newNamespace();
      List<Deployment> desired =
          IntStream.range(0, OBJECTS)
              .mapToObj(
                  i -> Manifests.deployment(namespace, "web-" + i, Subject.DEPLOYMENT.usualItems))
              .toList();
      RestartHash first = RestartHash.builder().add("config", "first").build();
      ConfigMap pausing = Manifests.configMap(namespace, "primary");
      pausing.getMetadata().setAnnotations(Map.of(RestartHash.PAUSE_ANNOTATION, "true"));
      RestartHash held = RestartHash.builder().add("config", "second").pausedBy(pausing).build();

      targets.under("bytes for each receipt of a write", weigh(client, desired, first), 400);
      targets.under("bytes for each receipt of a comparison", weigh(client, desired, first), 400);
      targets.under(
          "bytes for each receipt with a paused restart", weigh(client, desired, held), 400);
    }
  }

  private static double weigh(KubernetesClient client, List<Deployment> desired, RestartHash hash) {
    var holder = new AtomicReference<>(Hygiene.create(client, Manifests.MANAGER));
    for (int i = 0; i < OBJECTS; i++) {
      // An object's lock goes at the first write after a collection, and is no part of a receipt.
      if (i >= OBJECTS - 2) {
        Heap.live();
      }
      requireNonNull(holder.get()).apply(desired.get(i), null, hash);
    }
    return (double) Heap.freedByDropping(holder) / OBJECTS;
  }
}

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
 * Measures the size of a receipt as all the heap that a {@link Hygiene} keeps alive, divided by the
 * number of its objects. That counts the key, the cache's node and tables, and whatever else is
 * remembered of an object.
 */
final class ReceiptSize {
  /** Just past a power of two, where the cache's hash tables waste the most space. */
  private static final int OBJECTS = 2_100;

  private ReceiptSize() {}

  static void run(Targets targets) {
    try (ControlPlane plane = ControlPlane.start()) {
      KubernetesClient client = plane.client();
      String namespace = plane.newNamespace();
      List<Deployment> desired =
          IntStream.range(0, OBJECTS)
              .mapToObj(
                  i ->
                      Manifests.deployment(namespace, "web-" + i, ObjectType.DEPLOYMENT.usualItems))
              .toList();
      RestartHash first = RestartHash.builder().add("config", "first").build();
      ConfigMap pausing = Manifests.configMap(namespace, "primary");
      pausing.getMetadata().setAnnotations(Map.of(RestartHash.PAUSE_ANNOTATION, "true"));
      RestartHash held = RestartHash.builder().add("config", "second").pausedBy(pausing).build();

      targets.under("bytes for each receipt of a write", bytesEach(client, desired, first), 400);
      targets.under(
          "bytes for each receipt of a comparison", bytesEach(client, desired, first), 400);
      targets.under(
          "bytes for each receipt with a paused restart", bytesEach(client, desired, held), 400);
    }
  }

  private static double bytesEach(
      KubernetesClient client, List<Deployment> desired, RestartHash hash) {
    var holder = new AtomicReference<>(Hygiene.create(client, Manifests.MANAGER));
    for (int i = 0; i < OBJECTS; i++) {
      // The objects' locks are not part of a receipt. They are weakly held, and dropped by the
      // first write after a garbage collection.
      if (i >= OBJECTS - 2) {
        Heap.live();
      }
      requireNonNull(holder.get()).apply(desired.get(i), null, hash);
    }
    return (double) Heap.freedByDropping(holder) / OBJECTS;
  }
}

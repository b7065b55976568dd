package dev.hygiene.benchmarks;

import dev.hygiene.josdk.JosdkHygiene;
import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The heap that a controller needs to watch Secrets that no pod of its own reads. */
final class UnrelatedSecrets {
  private static final int SECRETS = 5_000;

  /** About the size of a certificate with its key. */
  private static final int BYTES = 4_096;

  private UnrelatedSecrets() {}

  static void run(Targets targets) {
    try (ControlPlane plane = ControlPlane.start()) {
      Route.install(plane);
      KubernetesClient client = plane.client();
      String namespace = plane.newNamespace();
      String empty = plane.newNamespace();
      IntStream.range(0, SECRETS)
          .parallel()
          .forEach(
              i -> client.resource(secret(namespace, i)).fieldManager("user").serverSideApply());

      Function<EventSourceContext<Route>, List<EventSource<?, Route>>> plain =
          context ->
              List.of(
                  new InformerEventSource<>(
                      InformerEventSourceConfiguration.from(Secret.class, Route.class)
                          .withNamespacesInheritedFromController()
                          .build(),
                      context));
      Function<EventSourceContext<Route>, List<EventSource<?, Route>>> ours =
          context -> JosdkHygiene.eventSources(context, List.of(Secret.class));
      // The first controller loads classes and fills caches that all later ones share.
      heapWith(client, namespace, ours);
      double library = heapWith(client, namespace, ours) - heapWith(client, empty, ours);
      double josdk = heapWith(client, namespace, plain) - heapWith(client, empty, plain);

      System.out.printf(
          "%,d Secrets of %,d bytes: JOSDK's informer keeps %.1f MB, eventSources %.1f MB%n",
          SECRETS, BYTES, josdk / Heap.MEGABYTE, library / Heap.MEGABYTE);
      targets.under("bytes for each unrelated Secret", library / SECRETS, 1_500);
    }
  }

  private static Secret secret(String namespace, int index) {
    return Manifests.secret(namespace, "unrelated-" + index)
        .edit()
        .withData(Map.of())
        .withStringData(Map.of("tls.key", "x".repeat(BYTES)))
        .build();
  }

  private static long heapWith(
      KubernetesClient client,
      String namespace,
      Function<EventSourceContext<Route>, List<EventSource<?, Route>>> sources) {
    try (var unused = new JosdkController(client, namespace, sources)) {
      return Heap.live();
    }
  }
}

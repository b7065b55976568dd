package dev.hygiene.samples.demo.naive;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.time.Instant;
import java.util.function.BiConsumer;

/**
 * Syncs an application whenever it sees one without a tracking id. The server drops that field, and
 * each write wakes the operator again.
 */
public final class NaiveSyncOperator {
  /** The informer's resync stands in for a work queue: it retries a sync that has failed. */
  private static final long RESYNC_MILLIS = 500;

  private NaiveSyncOperator() {}

  /** Starts on the client's namespace, and returns what stops it. */
  public static AutoCloseable start(KubernetesClient client) {
    BiConsumer<Application, Application.Status> update =
        (live, status) -> {
          Application copy = client.getKubernetesSerialization().clone(live);
          copy.setStatus(status);
          client.resource(copy).updateStatus();
        };
    return client.resources(Application.class).inform(syncing(update), RESYNC_MILLIS);
  }

  /** The operator's logic, with a way to store a status. */
  public static ResourceEventHandler<Application> syncing(
      BiConsumer<Application, Application.Status> store) {
    return new ResourceEventHandler<>() {
      @Override
      public void onAdd(Application live) {
        if (live.getStatus() == null || live.getStatus().trackingId() == null) {
          store.accept(
              live, new Application.Status(Instant.now().toString(), live.getMetadata().getUid()));
        }
      }

      @Override
      public void onUpdate(Application before, Application after) {
        onAdd(after);
      }

      @Override
      public void onDelete(Application gone, boolean finalStateUnknown) {}
    };
  }
}

package dev.hygiene.benchmarks;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.fabric8.Hygiene;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;

/**
 * One object on a real server, with the status that its controller would write, and the three
 * matchers that {@link Speed} times. Each method returns true if it finds nothing to write.
 */
final class StoredObject {
  final HasMetadata desired;
  final HasMetadata live;

  private final PlainJosdk josdk;
  private final Hygiene withReceipt;
  private final Hygiene withoutReceipts;

  StoredObject(KubernetesClient client, HasMetadata desired) {
    this.desired = desired;
    josdk = new PlainJosdk(client);
    withoutReceipts = Hygiene.builder(client, Manifests.MANAGER).maxReceipts(0).build();
    live = OtherWriter.reportStatus(client, withoutReceipts.apply(desired).resource(), 2);
    withReceipt = Hygiene.create(client, Manifests.MANAGER);
    withReceipt.apply(desired, live);
  }

  boolean josdk(HasMetadata wanted, HasMetadata stored) {
    return josdk.matches(wanted, stored);
  }

  boolean withReceipt(HasMetadata wanted, HasMetadata stored) {
    return withReceipt.apply(wanted, stored).outcome() == Outcome.UNCHANGED;
  }

  boolean withoutReceipt(HasMetadata wanted, HasMetadata stored) {
    return withoutReceipts.apply(wanted, stored).outcome() == Outcome.UNCHANGED;
  }
}

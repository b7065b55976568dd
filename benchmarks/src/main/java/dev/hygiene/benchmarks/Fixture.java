package dev.hygiene.benchmarks;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.fabric8.Hygiene;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;

/**
 * One object that a real server has stored and a controller has reported on, with each matcher in
 * the state that is to be measured. Its methods tell whether there is nothing to do.
 */
final class Fixture {
  final HasMetadata desired;
  final HasMetadata live;

  private final PlainJosdk josdk;

  /** Has a receipt for the version that is live. */
  private final Hygiene upToDate;

  /** Has the receipt of its write, which the controller's status update has overtaken. */
  private final Hygiene overtaken;

  private final Hygiene forgetful;

  Fixture(KubernetesClient client, Subject subject, HasMetadata desired) {

    this.desired = desired;
    josdk = new PlainJosdk(client);
    overtaken = Hygiene.create(client, Manifests.MANAGER);
    live = subject.reportOn(client, overtaken.apply(desired).resource());
    upToDate = Hygiene.create(client, Manifests.MANAGER);
    upToDate.apply(desired, live);
    forgetful = Hygiene.builder(client, Manifests.MANAGER).maxReceipts(0).build();
  }

  boolean josdk(HasMetadata wanted, HasMetadata stored) {
    return josdk.matches(wanted, stored);
  }

  boolean withReceipt(HasMetadata wanted, HasMetadata stored) {
    return upToDate.apply(wanted, stored).outcome() == Outcome.UNCHANGED;
  }

  // An apply would renew the receipt, and so take this way only once.
  boolean afterStatusUpdate(HasMetadata wanted, HasMetadata stored) {
    return overtaken.drift(wanted, stored).isEmpty();
  }

  boolean withoutReceipt(HasMetadata wanted, HasMetadata stored) {
    return forgetful.apply(wanted, stored).outcome() == Outcome.UNCHANGED;
  }
}

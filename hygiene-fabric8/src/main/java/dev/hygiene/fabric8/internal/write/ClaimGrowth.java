package dev.hygiene.fabric8.internal.write;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.children.ClaimTemplates;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;

/**
 * Grows a StatefulSet's claims along with their template, which the StatefulSet's controller never
 * does. It comes before the StatefulSet is replaced, so that it is tried again after a crash.
 */
record ClaimGrowth(Wiring wiring, Requests requests) {
  void follow(Call<?> call, Copy old, Map<String, Object> successor) {
    if (!ClaimTemplates.grow(call.ref(), old.content(false), successor)) {
      return;
    }
    attempt(
        call,
        "its claims",
        () -> {
          for (PersistentVolumeClaim claim :
              wiring
                  .client()
                  .persistentVolumeClaims()
                  .inNamespace(call.ref().namespace())
                  .list()
                  .getItems()) {
            Object size =
                ClaimTemplates.sizeOf(claim.getMetadata().getName(), call.ref(), successor);
            ObjectCopy<PersistentVolumeClaim> stored = new ObjectCopy<>(claim, wiring.models());
            if (ClaimTemplates.isLarger(size, ClaimTemplates.SIZE.valueIn(stored.content(false)))) {
              attempt(call, Names.of(claim).toString(), () -> grow(stored, requireNonNull(size)));
            }
          }
        });
  }

  private void grow(ObjectCopy<PersistentVolumeClaim> claim, Object size) {
    Object content =
        Map.of("spec", Map.of("resources", Map.of("requests", Map.of("storage", size))));
    HasMetadata grown = requests.merge(claim, content).object();
    Change change =
        new Change(
            FieldPath.parse(ClaimTemplates.SIZE.toString()),
            Change.Kind.CHANGED,
            ClaimTemplates.SIZE.valueIn(claim.content(false)),
            size,
            null);
    wiring.listeners().tell(listener -> listener.written(grown, Outcome.UPDATED, List.of(change)));
  }

  /**
   * The server refuses the growth if the storage class does not allow it, or the claim is not
   * bound.
   */
  private void attempt(Call<?> call, String what, Runnable request) {
    try {
      request.run();
    } catch (KubernetesClientException e) {
      Refusal refusal = new Refusal(e);
      if (refusal.isPassing()) {
        throw e;
      }
      wiring
          .listeners()
          .warnOnce(
              call.object(),
              call.ref().toString(),
              "a claim template has grown, but %s cannot grow with it. The server says: %s. Set allowVolumeExpansion in the storage class, or let the operator list and patch claims, and raise %s by hand."
                  .formatted(
                      what, refusal.message().lines().findFirst().orElse(""), ClaimTemplates.SIZE));
    }
  }
}

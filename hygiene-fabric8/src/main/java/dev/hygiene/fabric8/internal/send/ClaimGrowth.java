package dev.hygiene.fabric8.internal.send;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.children.ClaimTemplates;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Patch;
import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.fabric8.internal.live.Call;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.server.Refusal;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;

/**
 * Grows a StatefulSet's claims along with their template, which the StatefulSet's controller never
 * does. It comes before the StatefulSet is replaced, so that it is tried again after a crash.
 */
record ClaimGrowth(Wiring wiring) {
  void follow(Call<?> call, Copy old, Map<String, Object> successor) {
    if (!ClaimTemplates.grow(call.ref(), old.content(false), successor)) {
      return;
    }
    attempt(
        call,
        "its claims",
        () -> {
          for (ObjectCopy<PersistentVolumeClaim> stored :
              wiring
                  .server()
                  .list(
                      new ApiKind("v1", "PersistentVolumeClaim"),
                      PersistentVolumeClaim.class,
                      call.ref().namespace(),
                      "")) {
            PersistentVolumeClaim claim = stored.object();
            Object size =
                ClaimTemplates.sizeOf(claim.getMetadata().getName(), call.ref(), successor);

            if (ClaimTemplates.isLarger(size, ClaimTemplates.SIZE.valueIn(stored.content(false)))) {
              attempt(call, Names.of(claim).toString(), () -> grow(stored, requireNonNull(size)));
            }
          }
        });
  }

  private void grow(ObjectCopy<PersistentVolumeClaim> claim, Object size) {
    Object content =
        Map.of("spec", Map.of("resources", Map.of("requests", Map.of("storage", size))));
    HasMetadata grown =
        wiring
            .server()
            .patch(
                Names.of(claim.object()),
                claim.object(),
                new Patch(Patch.Type.MERGE, "", content, false),
                claim)
            .object();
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
      if (refusal.isTransient()) {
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

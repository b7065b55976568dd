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
 * Resizes a StatefulSet's PersistentVolumeClaims when their volume claim template grows, which the
 * StatefulSet controller never does. This runs before the StatefulSet is replaced: afterwards the
 * templates no longer differ, so a crash would leave the claims small for good.
 */
record ClaimGrowth(Wiring wiring) {
  void resizeClaims(Call<?> call, Copy old, Map<String, Object> replacement) {
    if (!ClaimTemplates.grow(call.ref(), old.content(false), replacement)) {
      return;
    }
    warnIfRefused(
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
                ClaimTemplates.sizeOf(claim.getMetadata().getName(), call.ref(), replacement);

            if (ClaimTemplates.isLarger(size, ClaimTemplates.SIZE.valueIn(stored.content(false)))) {
              warnIfRefused(
                  call, Names.of(claim).toString(), () -> grow(stored, requireNonNull(size)));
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
   * The server refuses to resize a claim that is not bound, or whose storage class does not allow
   * it. That gives a warning, and does not stop the replacement.
   */
  private void warnIfRefused(Call<?> call, String what, Runnable request) {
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

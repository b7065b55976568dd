package dev.hygiene.fabric8.internal.write;

import dev.hygiene.core.internal.compare.Diff;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Patch;
import dev.hygiene.fabric8.internal.listen.Listeners;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts a {@link StoredReceipt} on its object, or takes it off. A failure costs one write later. */
record ReceiptWriter(Requests requests, OwnWrites ownWrites, Listeners listeners) {
  /**
   * Changes the annotation. Its digests hold only of the fields they were made from, so the patch
   * may overtake other writers.
   *
   * @return the object afterwards; null if that is not the reply with only the annotation changed
   */
  <T extends HasMetadata> @Nullable ObjectCopy<T> write(
      Call<T> call, Difference change, ObjectCopy<T> reply) {
    Object annotations = Collections.singletonMap(change.path().name(), change.desired());
    Patch patch =
        new Patch(
            Patch.Type.MERGE, "", Map.of("metadata", Map.of("annotations", annotations)), false);
    try {
      // A webhook that rewrites something else at every update would roll the pods a second time.
      if (!payloadOf(requests.dryRun(call, patch, reply)).equals(payloadOf(reply))) {
        return null;
      }
      ObjectCopy<T> after = requests.send(call, patch, reply);
      ownWrites.add(patch, List.of(change), reply, after);
      return Diff.between(reply.content(true), after.content(true)).stream()
              .allMatch(difference -> difference.path().equals(change.path()))
          ? after
          : null;
    } catch (KubernetesClientException e) {
      // The server's words may repeat any value of the object.
      listeners.warnOnce(
          reply.object(),
          call.ref().toString(),
          "%s could not be stored (code %d), so what admission rewrote is sent again when the operator restarts. Let the operator patch that annotation."
              .formatted(change.path().name(), e.getCode()));
      return null;
    }
  }

  private static Map<String, Object> payloadOf(Copy copy) {
    Map<String, Object> content = new HashMap<>(copy.content(false));
    content.remove("metadata");
    return content;
  }
}

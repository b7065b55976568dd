package dev.hygiene.fabric8.internal.write;

import dev.hygiene.core.internal.plan.Intent;
import dev.hygiene.core.internal.plan.Live;
import dev.hygiene.core.internal.plan.Memory;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.internal.listen.Listeners;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.preview.Ledger;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Deletes the very object that a copy is of, and no later one of its name. */
record Deleter(Requests requests, Listeners listeners, @Nullable Ledger ledger) {
  /** Whether there was anything to delete. */
  boolean delete(Target target, HasMetadata object) {
    ObjectRef ref = target.ref();
    for (int attempt = 1; ; attempt++) {
      ObjectCopy<?> live = requests.get(ref, object);
      if (live == null
          || live.isDeleting()
          || Live.fresh(live, Memory.NONE).isSuccessorOf(target)) {
        return false;
      }
      try {
        requests.delete(ref, live);
      } catch (KubernetesClientException e) {
        if (!new Refusal(e).isOutdated() || attempt == Sender.MAX_ATTEMPTS) {
          throw e;
        }
        continue;
      }
      if (ledger != null) {
        ledger.put(
            ref,
            Intent.OBJECT,
            new Ledger.Line(false, true, List.of(), RestartDecision.NONE, null));
      }
      listeners.tell(listener -> listener.deleted(live.object()));
      return true;
    }
  }
}

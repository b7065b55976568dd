package dev.hygiene.fabric8.internal.write;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.Plan;
import dev.hygiene.core.internal.plan.Succession;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.error.ImmutableFieldException;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replaces an object whose edit was refused as immutable. After a crash half way, the next apply
 * goes on.
 */
record Recreation(
    Settings settings,
    Requests requests,
    Decider decider,
    Announcer announcer,
    @Nullable Rehearsal rehearsal) {
  /**
   * Without finalizers an object goes at once, and the garbage collector takes a moment to orphan
   * pods.
   */
  private static final int MAX_READS = 25;

  private static final Duration BETWEEN_READS = Duration.ofMillis(200);
  private static final Duration REQUEUE = Duration.ofSeconds(10);

  <T extends HasMetadata> Result<T> replace(
      Sender sender, Call<T> call, Decided<T> refused, ImmutableFieldException why) {
    ObjectCopy<T> live = refused.live();
    Succession succession =
        live == null
            ? null
            : Succession.of(
                settings.options(),
                (Desired) call.intent(),
                live,
                refused.decision(),
                refused.memory());
    if (live == null || succession == null) {
      throw why;
    }
    Plan creation = succession.creation();
    try {
      requests.proveCreation(call, creation.lastPatch());
    } catch (KubernetesClientException e) {
      throw sender.explain(new Refusal(e), call, null, creation);
    }
    sender.send(new Call<>(succession.removal(), call.key(), call.object(), null));
    Result<T> result =
        rehearsal == null
            ? create(sender, call, live, creation)
            : Result.of(
                rehearsal.predicted(call, creation.lastPatch()).object(),
                Outcome.CREATED,
                List.of(),
                RestartDecision.NONE);
    return announcer.recreated(
        result, refused.decision() instanceof Plan edit ? edit : creation, why.paths());
  }

  private <T extends HasMetadata> Result<T> create(
      Sender sender, Call<T> call, ObjectCopy<T> old, Plan creation) {
    int reads = 0;
    do {
      Decided<T> now = decider.read(call);
      ObjectCopy<T> live = now.live();
      if (live == null || !live.uid().equals(old.uid())) {
        return sender.converge(call, live == null ? now.instead(creation) : now, false);
      }
    } while (++reads < MAX_READS && pause());
    settings.requeue(old.object(), REQUEUE);
    return announcer.heldBack(old.object(), creation);
  }

  private static boolean pause() {
    try {
      Thread.sleep(BETWEEN_READS.toMillis());
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}

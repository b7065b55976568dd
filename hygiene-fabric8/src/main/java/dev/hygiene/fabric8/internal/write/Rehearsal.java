package dev.hygiene.fabric8.internal.write;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.Patch;
import dev.hygiene.core.internal.plan.Plan;
import dev.hygiene.core.internal.plan.Prediction;
import dev.hygiene.core.internal.plan.Removal;
import dev.hygiene.core.internal.restart.HashMigration;
import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.internal.listen.Listeners;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.preview.PreviewLog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds out what a plan would store, by a dry run, and keeps the record of an observing operator.
 */
record Rehearsal(Requests requests, Models models, Listeners listeners, PreviewLog ledger) {
  /** Makes a call, and notes how it ended. */
  <T extends HasMetadata> Result<T> record(Call<T> call, Supplier<Result<T>> work) {
    try {
      Result<T> result = work.get();
      boolean removal = call.intent() instanceof Removal;
      boolean updated = result.outcome() == Outcome.UPDATED;
      boolean deletes =
          (removal && updated && result.changes().isEmpty()) || !result.recreatedFor().isEmpty();
      if (updated || !removal) {
        ledger.put(
            call.ref(),
            call.intent().part(),
            new PreviewLog.Line(
                result.outcome() == Outcome.CREATED,
                deletes,
                updated || deletes ? result.changes() : List.of(),
                result.restart(),
                null));
      }
      return result;
    } catch (KubernetesClientException e) {
      ledger.put(
          call.ref(),
          call.intent().part(),
          new PreviewLog.Line(false, false, List.of(), RestartDecision.NONE, e.getMessage()));
      throw e;
    }
  }

  /**
   * Whether the call's copy is the reply to an earlier dry run, which a real run would find stored.
   */
  static boolean buildsOnDryRun(Call<?> call, @Nullable ObjectCopy<?> stored) {
    ObjectCopy<?> copy = call.cached();
    if (copy == null || stored == null) {
      return copy != null && !(call.intent() instanceof Desired) && wouldExist(copy);
    }
    return copy.resourceVersion().equals(stored.resourceVersion())
        && isHandedOver(copy)
        && !isHandedOver(stored);
  }

  private static boolean isHandedOver(ObjectCopy<?> workload) {
    return HashMigration.isDone(Models.annotation(workload.object(), RestartFormat.INPUTS));
  }

  /** Whether this is the reply to a creation that was only a dry run. */
  private static boolean wouldExist(Copy copy) {
    return !copy.uid().isEmpty() && copy.resourceVersion().isEmpty();
  }

  /**
   * The object as the plan would leave it.
   *
   * @param live null if the plan creates it
   */
  <T extends HasMetadata> ObjectCopy<T> replyTo(
      Call<T> call, Plan plan, @Nullable ObjectCopy<T> live) {
    Patch patch = plan.lastPatch();
    if (live == null) {
      return created(call, patch);
    }
    if (wouldExist(live)) {
      return edited(live.object(), tree -> Prediction.change(plan, tree));
    }
    if (plan.patches().size() == 1) {
      return requests.send(call, patch, live);
    }
    try {
      return edited(
          requests.dryRun(call, patch, live).object(), tree -> Prediction.remove(plan, tree));
    } catch (KubernetesClientException e) {
      if (e.getCode() != 422 || !requireNonNull(plan.apply()).displaces()) {
        throw e;
      }
      return edited(live.object(), tree -> Prediction.change(plan, tree));
    }
  }

  private <T extends HasMetadata> ObjectCopy<T> created(Call<T> call, Patch patch) {
    try {
      return edited(
          requests.send(call, patch, null).object(),
          tree -> Trees.open(tree, "metadata").remove("resourceVersion"));
    } catch (KubernetesClientException e) {
      if (e.getCode() != 403 && e.getCode() != 404) {
        throw e;
      }
      String warning =
          "the server answered the dry run of its creation with %d. That is harmless if it needs another object that the operator would create first, such as a namespace or a role; otherwise check the operator's permissions."
              .formatted(e.getCode());
      listeners.tell(listener -> listener.warning(call.object(), warning));
      return predicted(call, patch);
    }
  }

  /** What a creation would store, where the server cannot be asked. */
  <T extends HasMetadata> ObjectCopy<T> predicted(Call<T> call, Patch patch) {
    Map<String, Object> tree = Trees.copyMap(Trees.map(patch.unguarded().body(call.ref(), null)));
    Trees.open(tree, "metadata").put("uid", UUID.randomUUID().toString());
    Trees.open(tree, "metadata").put("namespace", call.ref().namespace());
    return new ObjectCopy<>(models.parseLike(call.object(), Json.write(tree)), models);
  }

  private <T extends HasMetadata> ObjectCopy<T> edited(
      T object, Consumer<Map<String, Object>> edit) {
    Map<String, Object> tree = models.parse(models.json(object));
    edit.accept(tree);
    return new ObjectCopy<>(models.parseLike(object, Json.write(tree)), models);
  }
}

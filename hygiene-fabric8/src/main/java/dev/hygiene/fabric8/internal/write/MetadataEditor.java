package dev.hygiene.fabric8.internal.write;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.canonical.SecretData;
import dev.hygiene.core.internal.compare.Diff;
import dev.hygiene.core.internal.plan.Receipt;
import dev.hygiene.core.internal.plan.Receipts;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.internal.model.ObjectRef;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Edits finalizers, labels and annotations with merge patches that carry nothing else. They are not
 * applies, because all applies of one manager share one field set, and each would drop the others'.
 */
final class MetadataEditor {
  static final String TOPIC = "metadata";

  private final Context context;

  /** The metadata to patch into an object; empty if it has what is wanted. */
  interface Edit {
    Map<String, @Nullable Object> of(HasMetadata live);
  }

  MetadataEditor(Context context) {
    this.context = context;
  }

  <T extends HasMetadata> Optional<T> finalizer(T resource, String finalizer, boolean wanted) {
    Optional<T> edited =
        edit(
            resource,
            live -> {
              List<String> finalizers =
                  new ArrayList<>(
                      requireNonNullElse(live.getMetadata().getFinalizers(), List.of()));
              // The server refuses new finalizers once deletion has begun.
              if (finalizers.contains(finalizer) == wanted
                  || (wanted && live.isMarkedForDeletion())) {
                return Map.of();
              }
              finalizers.removeIf(finalizer::equals);
              if (wanted) {
                finalizers.add(finalizer);
              }
              // A merge patch replaces the whole list, so it must be the list that the server has.
              return Map.of(
                  "finalizers",
                  finalizers,
                  "resourceVersion",
                  live.getMetadata().getResourceVersion());
            });
    return edited.filter(
        live ->
            wanted
                ? !live.isMarkedForDeletion()
                : !live.isMarkedForDeletion() || !live.getFinalizers().isEmpty());
  }

  /** Sets labels or annotations; a null value removes its key. */
  <T extends HasMetadata> Optional<T> keys(
      T resource, String map, Map<String, @Nullable String> wanted) {
    return edit(
        resource,
        live -> {
          Map<String, Object> stored = Trees.map(metadataOf(live).get(map));
          Map<String, @Nullable String> changed = new TreeMap<>(wanted);
          changed
              .entrySet()
              .removeIf(entry -> Objects.equals(entry.getValue(), stored.get(entry.getKey())));
          return changed.isEmpty() ? Map.of() : Map.of(map, changed);
        });
  }

  /** The edited object; empty if it is gone. */
  <T extends HasMetadata> Optional<T> edit(T resource, Edit edit) {
    ObjectRef ref = ObjectRef.of(resource);
    if (isUsable(resource) && edit.of(resource).isEmpty()) {
      context.audience.tell(listener -> listener.skipped(resource, Outcome.UNCHANGED));
      return Optional.of(resource);
    }
    return context.locked(ref, () -> converge(ref, resource, edit));
  }

  private <T extends HasMetadata> Optional<T> converge(ObjectRef ref, T resource, Edit edit) {
    for (int attempt = 1; ; attempt++) {
      T live = attempt == 1 && isUsable(resource) ? resource : context.requests.get(resource);
      if (live == null || !Applier.isSameIncarnation(resource, live)) {
        return Optional.empty();
      }
      Map<String, @Nullable Object> patch = edit.of(live);
      try {
        T stored = patch.isEmpty() ? live : send(ref, live, patch);
        Fingerprint uid = Judge.uidOf(stored);
        context.receipts.put(
            ref.key(TOPIC),
            new Receipt(
                uid,
                Judge.versionOf(stored),
                uid,
                null,
                null,
                context.receipts.now(),
                RestartDecision.NONE));
        return Optional.of(stored);
      } catch (KubernetesClientException e) {
        Refusal refusal = new Refusal(e);
        if (!(refusal.isOutdated() || refusal.isNotFound()) || attempt >= Context.MAX_ATTEMPTS) {
          throw context.settings.masksFor(ref).hideAnyOf(Map.of(TOPIC, patch))
                  || SecretData.isSecret(ref.apiVersion(), ref.kind())
              ? refusal.withoutValues(ref.toString())
              : e;
        }
      }
    }
  }

  private <T extends HasMetadata> T send(
      ObjectRef ref, T live, Map<String, @Nullable Object> patch) {
    context.receipts.markUnknown(ref.key(TOPIC));
    T reply = context.requests.patchMetadata(live, patch);
    Map<String, Object> before = metadataOf(live);
    Map<String, Object> after = metadataOf(reply);
    // Removing the last finalizer deletes the object, and the reply is its last stored state.
    after.computeIfPresent("finalizers", (name, stored) -> patch.getOrDefault(name, stored));
    before.keySet().retainAll(patch.keySet());
    after.keySet().retainAll(patch.keySet());
    Masks masks = context.settings.masksFor(ref);
    List<Change> changes =
        Diff.between(Map.of(TOPIC, before), Map.of(TOPIC, after)).stream()
            .map(edit -> masks.show(edit, null))
            .toList();
    context.audience.tell(listener -> listener.written(reply, Outcome.UPDATED, changes));
    return reply;
  }

  /** Whether the copy came from the server, and after our own last edit. */
  private boolean isUsable(HasMetadata resource) {
    ObjectMeta metadata = resource.getMetadata();
    return metadata.getUid() != null
        && metadata.getResourceVersion() != null
        && !Receipts.isAhead(
            context.receipts.get(ObjectRef.of(resource).key(TOPIC)), Judge.versionOf(resource));
  }

  private Map<String, Object> metadataOf(HasMetadata object) {
    return context.models.metadata(object.getMetadata());
  }
}

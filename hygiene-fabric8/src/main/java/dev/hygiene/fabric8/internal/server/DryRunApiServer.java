package dev.hygiene.fabric8.internal.server;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Options;
import dev.hygiene.core.internal.plan.Patch;
import dev.hygiene.core.internal.plan.Plan;
import dev.hygiene.core.internal.plan.Prediction;
import dev.hygiene.core.internal.restart.HashMigration;
import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The API server of a preview. It sends every write as a dry run, so nothing that goes through it
 * can change the cluster.
 *
 * <p>A dry run stores nothing, so a later request cannot build on it. This class predicts what such
 * a request would return in a real run. For example, an operator creates a ConfigMap and then
 * labels it. The reply to the creation has a uid and no resourceVersion. When that copy is passed
 * back, it is taken to exist, and the label is predicted without a request.
 */
public final class DryRunApiServer extends ApiServer {
  private final BiConsumer<HasMetadata, String> warn;

  public DryRunApiServer(
      KubernetesClient client,
      Models models,
      Options options,
      BiConsumer<HasMetadata, String> warn) {
    super(client, models, options);
    this.warn = warn;
  }

  @Override
  List<String> dryRun() {
    return DRY_RUN;
  }

  @Override
  public <T extends HasMetadata> @Nullable ObjectCopy<T> getAgain(
      ObjectRef ref, T like, @Nullable ObjectCopy<T> held) {
    ObjectCopy<T> stored = get(ref, like);
    if (held == null) {
      return stored;
    }
    if (stored == null) {
      return isDryRunCreation(held) && isDryRunCreation(new ObjectCopy<>(like, models))
          ? held
          : null;
    }
    // applyChildren first migrates a workload's baseline and then applies the workload. The
    // migration was a dry run, so only the caller's copy has it.
    return held.resourceVersion().equals(stored.resourceVersion())
            && isMigrated(held)
            && !isMigrated(stored)
        ? held
        : stored;
  }

  @Override
  public <T extends HasMetadata> ObjectCopy<T> write(
      ObjectRef ref, T like, Plan plan, @Nullable ObjectCopy<T> live, PatchListener unused) {
    Patch patch = plan.lastPatch();
    if (live == null) {
      return created(ref, like, patch);
    }
    if (isDryRunCreation(live)) {
      return edited(live.object(), tree -> Prediction.change(plan, tree));
    }
    if (plan.patches().size() == 1) {
      return patch(ref, like, patch, live);
    }
    // The earlier patches take over fields in managedFields. A dry run would not store that, so
    // only the final apply is sent, and the removals that depend on the takeover are predicted.
    try {
      return edited(
          dryRunPatch(ref, like, patch, live).object(), tree -> Prediction.remove(plan, tree));
    } catch (KubernetesClientException e) {
      if (e.getCode() != 422 || !requireNonNull(plan.apply()).needsOwnershipPatch()) {
        throw e;
      }
      return edited(live.object(), tree -> Prediction.change(plan, tree));
    }
  }

  @Override
  public <T extends HasMetadata> ObjectCopy<T> create(
      ObjectRef ref, T like, Map<String, Object> content) {
    // A dry-run create would fail with AlreadyExists, because the object that is being replaced
    // still exists.
    validateCreate(ref, like, content);
    return predicted(ref, like, content);
  }

  private <T extends HasMetadata> ObjectCopy<T> created(ObjectRef ref, T like, Patch patch) {
    try {
      return edited(
          patch(ref, like, patch, null).object(),
          tree -> Trees.open(tree, "metadata").remove("resourceVersion"));
    } catch (KubernetesClientException e) {
      if (e.getCode() != 403 && e.getCode() != 404) {
        throw e;
      }
      String warning =
          "the server answered the dry run of its creation with %d. That is harmless if it needs another object that the operator would create first, such as a namespace or a role; otherwise check the operator's permissions."
              .formatted(e.getCode());
      warn.accept(like, warning);
      return predicted(ref, like, Trees.map(patch.content()));
    }
  }

  /** What a creation would store, apart from the server's defaults. */
  private <T extends HasMetadata> ObjectCopy<T> predicted(
      ObjectRef ref, T like, Map<String, Object> content) {
    Map<String, Object> tree =
        Trees.withMetadata(
            bodyOf(ref, content),
            metadata ->
                metadata.putAll(
                    Map.of("uid", UUID.randomUUID().toString(), "namespace", ref.namespace())));
    return new ObjectCopy<>(models.parseLike(like, Json.write(tree)), models);
  }

  private <T extends HasMetadata> ObjectCopy<T> edited(
      T object, Consumer<Map<String, Object>> edit) {
    Map<String, Object> tree = models.parse(models.json(object));
    edit.accept(tree);
    return new ObjectCopy<>(models.parseLike(object, Json.write(tree)), models);
  }

  /** Whether this is the reply to a creation that was only a dry run. */
  private static boolean isDryRunCreation(Copy copy) {
    return !copy.uid().isEmpty() && copy.resourceVersion().isEmpty();
  }

  private static boolean isMigrated(ObjectCopy<?> workload) {
    return HashMigration.isDone(Models.annotation(workload.object(), RestartFormat.INPUTS));
  }
}

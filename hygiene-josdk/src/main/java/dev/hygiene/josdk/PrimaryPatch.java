package dev.hygiene.josdk;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.fabric8.Hygiene;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import java.util.Map;

/** The primary, whole or partial, that a reconciler has put into an update control. */
final class PrimaryPatch<P extends HasMetadata> {
  private final Context<P> context;
  private final GenericKubernetesResource withoutStatus;
  private final Object status;

  PrimaryPatch(Context<P> context, P patch) {
    this.context = context;
    this.withoutStatus =
        context
            .getClient()
            .getKubernetesSerialization()
            .convertValue(patch, GenericKubernetesResource.class);
    this.status =
        requireNonNullElse(withoutStatus.getAdditionalProperties().remove("status"), Map.of());
  }

  Object status() {
    return status;
  }

  /**
   * Whether the SDK's patch would fail after a write of ours, because it names a resourceVersion or
   * is a JSON patch, to which the SDK may add one.
   */
  boolean isLocked() {
    return withoutStatus.getMetadata().getResourceVersion() != null
        || !context
            .getControllerConfiguration()
            .getConfigurationService()
            .useSSAToPatchPrimaryResource();
  }

  /** Whether the SDK's apply of all but the status is known to change nothing. */
  boolean isStored() {
    HygieneSource<P> source = HygieneSource.of(context.eventSourceRetriever());
    Hygiene hygiene = source.hygiene(context);
    P latest = source.primaries().latest(context.getPrimaryResource()).orElse(null);
    if (latest == null) {
      return false;
    }
    if (hygiene.drift(withoutStatus, latest).isEmpty()) {
      return true;
    }
    // Since 5.3 the SDK adds its finalizer to the patch, and so its earlier patches own that too.
    String finalizer = context.getControllerConfiguration().getFinalizerName();
    return latest.hasFinalizer(finalizer)
        && withoutStatus.addFinalizer(finalizer)
        && hygiene.drift(withoutStatus, latest).isEmpty();
  }
}

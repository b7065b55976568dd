package dev.hygiene.josdk;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.dependent.managed.ManagedWorkflowAndDependentResourceContext;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and writes the status of one reconcile's primary. */
record PrimaryStatus<P extends HasMetadata>(Context<P> context, HygieneSource<P> source) {
  static <P extends HasMetadata> PrimaryStatus<P> of(Context<P> context) {
    return new PrimaryStatus<>(context, HygieneSource.of(context.eventSourceRetriever()));
  }

  /**
   * A copy of the newest primary. A later {@link #write} in this reconcile assumes that its status
   * was built from this copy.
   */
  P read() {
    P primary = context.getPrimaryResource();
    Optional<P> latest = source.primaries().latest(primary);
    latest.ifPresent(read -> attributes().put(PrimaryStatus.class, read));
    return serialization().clone(latest.orElse(primary));
  }

  void write(Object status) {
    Primaries<P> primaries = source.primaries();
    P latest = primaries.latest(context.getPrimaryResource()).orElse(null);
    if (latest == null) {
      return;
    }
    // Pass the copy that the reconciler read. Only that shows which values the reconciler set and
    // which it merely copied, so that others' later changes to those are not undone.
    P seen =
        attributes()
            .get(PrimaryStatus.class, context.getControllerConfiguration().getResourceClass())
            .or(() -> primaries.original(context.getPrimaryResource()))
            .filter(read -> !hasSameStatus(read, latest))
            .orElse(latest);
    source.hygiene(context).applyStatus(seen, status);
  }

  private boolean hasSameStatus(P first, P second) {
    return first
            .getMetadata()
            .getResourceVersion()
            .equals(second.getMetadata().getResourceVersion())
        || Objects.equals(statusOf(first), statusOf(second));
  }

  private @Nullable Object statusOf(P primary) {
    return serialization().convertValue(primary, Map.class).get("status");
  }

  private ManagedWorkflowAndDependentResourceContext attributes() {
    return context.managedWorkflowAndDependentResourceContext();
  }

  private KubernetesSerialization serialization() {
    return context.getClient().getKubernetesSerialization();
  }
}

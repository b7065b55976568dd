package dev.hygiene.josdk;

import dev.hygiene.fabric8.ApplyResult;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;

/**
 * What the dependents of one reconcile have applied so far. Safe across threads, because a workflow
 * runs dependents in parallel.
 */
final class AppliedDependents {
  /**
   * One apply.
   *
   * @param stored supplies the object as pods will read it, which may take a request
   */
  record Applied(HasMetadata desired, ApplyResult<?> result, Supplier<HasMetadata> stored) {}

  private final Map<String, Applied> applied = new ConcurrentSkipListMap<>();

  static AppliedDependents of(Context<?> context) {
    var attributes = context.managedWorkflowAndDependentResourceContext();
    synchronized (attributes) {
      if (attributes.get(AppliedDependents.class, AppliedDependents.class).isEmpty()) {
        attributes.put(AppliedDependents.class, new AppliedDependents());
      }
      return attributes.getMandatory(AppliedDependents.class, AppliedDependents.class);
    }
  }

  void add(Applied apply) {
    HasMetadata desired = apply.desired();
    var metadata = apply.result().resource().getMetadata();
    String key =
        String.join(
            " ",
            desired.getKind(),
            metadata.getNamespace(),
            metadata.getName(),
            desired.getApiVersion());
    applied.put(key, apply);
  }

  Optional<Applied> find(Class<?> type, String name) {
    return applied.values().stream()
        .filter(
            apply ->
                type.isInstance(apply.desired())
                    && name.equals(apply.desired().getMetadata().getName()))
        .findFirst();
  }

  List<ApplyResult<?>> results() {
    return applied.values().stream().<ApplyResult<?>>map(Applied::result).toList();
  }
}

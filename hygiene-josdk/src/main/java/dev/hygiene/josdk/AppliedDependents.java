package dev.hygiene.josdk;

import dev.hygiene.fabric8.ApplyResult;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;

/** What the dependents of one reconcile have applied. A workflow runs them on several threads. */
final class AppliedDependents {
  private record Applied(HasMetadata desired, ApplyResult<?> result) {}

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

  void add(HasMetadata desired, ApplyResult<?> result) {
    var metadata = result.resource().getMetadata();
    String key =
        String.join(
            " ",
            desired.getKind(),
            metadata.getNamespace(),
            metadata.getName(),
            desired.getApiVersion());
    applied.put(key, new Applied(desired, result));
  }

  <T> Stream<T> desired(Class<T> type) {
    return applied.values().stream().map(Applied::desired).filter(type::isInstance).map(type::cast);
  }

  List<ApplyResult<?>> results() {
    return applied.values().stream().<ApplyResult<?>>map(Applied::result).toList();
  }
}

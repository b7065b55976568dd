package dev.hygiene.josdk;

import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.Dependents;
import dev.hygiene.fabric8.Hygiene;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the dependents of one reconcile share. Safe across threads, because a workflow runs
 * dependents in parallel.
 */
final class Reconcile {
  /**
   * One apply.
   *
   * @param stored supplies the object as pods will read it, which may take a request
   */
  record Applied(HasMetadata desired, ApplyResult<?> result, Supplier<HasMetadata> stored) {}

  private final Map<String, Applied> applied = new ConcurrentSkipListMap<>();
  private final Object baselines = new Object();
  private boolean baselinesRecorded;
  private @Nullable Dependents dependents;

  static Reconcile of(Context<?> context) {
    if (MockedContext.isMock(context)) {
      return MockedContext.of(context).reconcile();
    }
    var attributes = context.managedWorkflowAndDependentResourceContext();
    synchronized (attributes) {
      if (attributes.get(Reconcile.class, Reconcile.class).isEmpty()) {
        attributes.put(Reconcile.class, new Reconcile());
      }
      return attributes.getMandatory(Reconcile.class, Reconcile.class);
    }
  }

  synchronized Dependents dependents(Hygiene hygiene, HasMetadata primary) {
    if (dependents == null) {
      dependents = hygiene.dependents(primary);
    }
    return dependents;
  }

  /** Runs this once. Another thread that asks meanwhile waits until it has run. */
  void recordBaselinesOnce(Runnable record) {
    synchronized (baselines) {
      if (!baselinesRecorded) {
        record.run();
        baselinesRecorded = true;
      }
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

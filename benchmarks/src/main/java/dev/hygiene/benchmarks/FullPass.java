package dev.hygiene.benchmarks;

import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.function.Consumer;

/**
 * One reconcile of every object, on one thread.
 *
 * @param changed how many objects have a new resourceVersion afterwards
 */
record FullPass(Usage builtIn, Usage custom, int changed) {
  static FullPass of(ObjectReconciler operator, MixedObjects objects, RequestLog log) {
    Consumer<HasMetadata> work = desired -> operator.reconcile(desired, objects.cached(desired));
    return new FullPass(
        Usage.of(objects.builtIn, log, work),
        Usage.of(objects.custom, log, work),
        objects.refresh());
  }

  Usage total() {
    return builtIn.plus(custom);
  }
}

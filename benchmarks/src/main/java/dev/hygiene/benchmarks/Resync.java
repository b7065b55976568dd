package dev.hygiene.benchmarks;

import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.function.Consumer;

/**
 * One reconcile of every object, on one thread.
 *
 * @param changed how many objects have a new resourceVersion afterwards
 */
record Resync(Usage builtIn, Usage custom, int changed) {
  static Resync of(ObjectReconciler operator, Population population, RequestLog log) {
    Consumer<HasMetadata> work = desired -> operator.reconcile(desired, population.cached(desired));
    return new Resync(
        Usage.of(population.builtIn, log, work),
        Usage.of(population.custom, log, work),
        population.refresh());
  }

  Usage total() {
    return builtIn.plus(custom);
  }
}

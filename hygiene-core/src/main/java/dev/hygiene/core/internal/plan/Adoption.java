package dev.hygiene.core.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.rollout.Workload;
import dev.hygiene.core.internal.tree.ObjectRef;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What must be read before a workload that has no baseline is given one. */
final class Adoption {
  private Adoption() {}

  /** The reads that are still missing; null if there are none. */
  static @Nullable Decision question(Intent intent, Workload workload, Evidence evidence) {
    return workload.isAdoption() ? inputsOf(intent, evidence) : null;
  }

  /** The same for any workload whose baseline is to be made anew. */
  static @Nullable Decision inputsOf(Intent intent, Evidence evidence) {
    if (!evidence.mayAsk() || evidence.inputs().stored() != null) {
      return null;
    }
    Map<String, ObjectRef> objects = new TreeMap<>();
    requireNonNull(intent.inputs())
        .sources()
        .forEach(
            (name, source) -> objects.put(name, source.ref(intent.target().ref().namespace())));
    return objects.isEmpty() ? null : new Decision.NeedsInputs(objects);
  }
}

package dev.hygiene.josdk;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.watch.UpdateFilter;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides which events should trigger a reconcile in one controller.
 *
 * @param writers gives the primary whose reconcile last wrote an object
 */
record WakeUps(
    UpdateFilter updates, Hygiene hygiene, Function<HasMetadata, @Nullable ResourceID> writers) {
  /**
   * Whether the event concerns one primary only, and shows nothing but a write of that primary's
   * own reconcile.
   *
   * @param before null if the object was added
   */
  boolean isOwnWrite(@Nullable HasMetadata before, HasMetadata now, Set<ResourceID> primaries) {
    return primaries.size() == 1
        && hygiene.wrote(before, now)
        && primaries.iterator().next().equals(writers.apply(now));
  }
}

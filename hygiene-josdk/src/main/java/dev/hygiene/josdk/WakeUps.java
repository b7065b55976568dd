package dev.hygiene.josdk;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.watch.UpdateFilter;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Which events are worth a reconcile to one controller. */
record WakeUps(
    UpdateFilter updates, Hygiene hygiene, Function<HasMetadata, @Nullable ResourceID> writers) {
  /**
   * Whether the event shows only what the one primary that it would wake has written itself.
   *
   * @param before null if the object was added
   */
  boolean isEcho(@Nullable HasMetadata before, HasMetadata now, Set<ResourceID> primaries) {
    return primaries.size() == 1
        && hygiene.wrote(before, now)
        && primaries.iterator().next().equals(writers.apply(now));
  }
}

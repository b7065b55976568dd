package dev.hygiene.fabric8.internal.live;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.plan.Live;
import dev.hygiene.core.internal.plan.Memory;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import io.fabric8.kubernetes.api.model.HasMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What is known of an object at one moment.
 *
 * @param copy null if the object does not exist
 * @param fresh whether this has just come from the server, and not from a cache
 * @param memory what was remembered about the object beforehand
 */
public record Seen<T extends HasMetadata>(
    @Nullable ObjectCopy<T> copy, boolean fresh, Memory memory) {
  /** The copy as the planner takes it. The object must exist. */
  public Live live() {
    return fresh
        ? Live.fresh(requireNonNull(copy), memory)
        : Live.cached(requireNonNull(copy), memory);
  }

  /** Whether only a cache says that the object does not exist. */
  public boolean presumesAbsence() {
    return copy == null && !fresh;
  }
}

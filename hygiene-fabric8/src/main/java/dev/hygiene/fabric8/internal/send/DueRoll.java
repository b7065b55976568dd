package dev.hygiene.fabric8.internal.send;

import dev.hygiene.fabric8.Roll;
import dev.hygiene.fabric8.internal.model.Names;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The {@link Roll} that policies are given. The other workloads are listed only if a policy asks
 * for them.
 */
record DueRoll(
    HasMetadata workload,
    Optional<HasMetadata> owner,
    List<String> reasons,
    boolean followsEdit,
    Instant now,
    Instant dueSince,
    Instant lastChange,
    boolean isDisrupted,
    Supplier<List<String>> others)
    implements Roll {
  @Override
  public List<String> othersRolling() {
    return others.get();
  }

  @Override
  public String toString() {
    return Names.of(workload) + " " + reasons;
  }
}

package dev.hygiene.fabric8.internal.write;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that a policy is told of a roll, behind the public class. */
public record DueRoll(
    HasMetadata workload,
    @Nullable HasMetadata owner,
    List<String> reasons,
    boolean followsEdit,
    Instant now,
    Instant dueSince,
    Instant lastChange,
    boolean disrupted,
    Supplier<List<String>> othersRolling) {
  /** A policy's answer, if the roll must wait. */
  public record Hold(String reason, Duration delay) {}
}

package dev.hygiene.fabric8.internal.write;

import dev.hygiene.core.internal.plan.Decision;
import dev.hygiene.core.internal.plan.Evidence;
import dev.hygiene.core.internal.plan.Memory;
import dev.hygiene.core.internal.plan.Plan;
import dev.hygiene.core.internal.schema.Schema;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import io.fabric8.kubernetes.api.model.HasMetadata;
import org.jspecify.annotations.Nullable;

/**
 * A decision, and what it was made from.
 *
 * @param live null if the object does not exist
 * @param fresh whether the server has just said so, and not a cache
 * @param memory as it was before the decision
 */
record Decided<T extends HasMetadata>(
    Decision decision,
    @Nullable ObjectCopy<T> live,
    boolean fresh,
    Memory memory,
    Evidence evidence) {
  Decided<T> knowing(Schema schema) {
    return new Decided<>(decision, live, fresh, memory, evidence.withSchema(schema));
  }

  Decided<T> instead(Plan plan) {
    return new Decided<>(plan, live, fresh, memory, evidence);
  }

  /** Whether only a cache says that the object does not exist. */
  boolean presumesAbsence() {
    return live == null && !fresh;
  }
}

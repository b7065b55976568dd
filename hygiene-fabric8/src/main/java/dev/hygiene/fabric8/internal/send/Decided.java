package dev.hygiene.fabric8.internal.send;

import dev.hygiene.core.internal.plan.Decision;
import dev.hygiene.core.internal.plan.Evidence;
import dev.hygiene.core.internal.plan.Plan;
import dev.hygiene.core.internal.schema.Schema;
import dev.hygiene.fabric8.internal.live.Seen;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import io.fabric8.kubernetes.api.model.HasMetadata;
import org.jspecify.annotations.Nullable;

/** The planner's decision, with the copy and the evidence that it was made from. */
record Decided<T extends HasMetadata>(Decision decision, Seen<T> seen, Evidence evidence) {
  /** The live object; null if it does not exist. */
  @Nullable ObjectCopy<T> live() {
    return seen.copy();
  }

  Decided<T> withSchema(Schema schema) {
    return new Decided<>(decision, seen, evidence.withSchema(schema));
  }

  Decided<T> withPlan(Plan plan) {
    return new Decided<>(plan, seen, evidence);
  }
}

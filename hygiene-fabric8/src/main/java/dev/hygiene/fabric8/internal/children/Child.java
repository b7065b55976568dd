package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.children.Membership;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.restart.References;
import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One item of the author's list.
 *
 * @param given as the author gave it
 * @param named an object of its class that is sure to state its namespace
 * @param desired with its membership, and without a restart hash
 * @param inputs what its pods refer to; null if it has no pods
 * @param reads the names of those objects, in the same order
 * @param recreated whether the author chose it for {@code recreateIfImmutable}
 */
record Child(
    HasMetadata given,
    HasMetadata named,
    Desired desired,
    @Nullable Map<References.Reference, References.Use> inputs,
    List<ObjectRef> reads,
    boolean recreated) {
  ObjectRef ref() {
    return desired.target().ref();
  }

  Fingerprint key() {
    return ref().key();
  }

  Membership membership() {
    return requireNonNull(desired.membership());
  }

  /** The same child, marked for another set of its owner. */
  Child in(String set) {
    return new Child(given, named, desired.as(membership().in(set)), inputs, reads, recreated);
  }

  int turn() {
    return KindRules.turnOf(ref().apiKind(), inputs != null);
  }

  /** Whether it gets a restart hash. Where that cannot change, only a successor could follow it. */
  boolean isHashed() {
    return inputs != null && (recreated || !KindRules.runsOnce(ref().apiKind()));
  }

  @Override
  public String toString() {
    return ref().toString();
  }
}

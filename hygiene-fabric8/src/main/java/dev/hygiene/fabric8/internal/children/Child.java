package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.children.Gate;
import dev.hygiene.core.internal.children.Membership;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.restart.References;
import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One listed child, ready to be applied.
 *
 * @param given the caller's own object
 * @param named an object of the same class that has the child's name and namespace
 * @param desired with its membership, and without a restart hash
 * @param inputs the ConfigMaps and Secrets that its pods refer to; null if it has no pods
 * @param reads the names of those objects, in the same order
 * @param recreated whether {@code recreateIfImmutable} applies to it
 * @param rule the caller's rule of readiness; null for that of the kind
 */
record Child(
    HasMetadata given,
    HasMetadata named,
    Desired desired,
    @Nullable Map<References.Reference, References.Use> inputs,
    List<ObjectRef> reads,
    boolean recreated,
    Gate gate,
    @Nullable Predicate<HasMetadata> rule) {
  /** The {@link #reads} for these inputs of a child in this namespace. */
  static List<ObjectRef> readsOf(
      @Nullable Map<References.Reference, References.Use> inputs, String namespace) {
    return inputs == null
        ? List.of()
        : inputs.keySet().stream().map(input -> input.in(namespace)).toList();
  }

  ObjectRef ref() {
    return desired.target().ref();
  }

  Fingerprint key() {
    return ref().key();
  }

  Membership membership() {
    return requireNonNull(desired.membership());
  }

  /** The same child, labelled for another set of its owner. */
  Child in(String set) {
    return new Child(
        given, named, desired.as(membership().in(set)), inputs, reads, recreated, gate, rule);
  }

  Child with(Gate resolved) {
    return new Child(given, named, desired, inputs, reads, recreated, resolved, rule);
  }

  int turn() {
    return KindRules.turnOf(ref().apiKind(), inputs != null);
  }

  /**
   * Whether it gets a restart hash. A Job's template is immutable, so a Job gets one only if it may
   * be recreated.
   */
  boolean isHashed() {
    return inputs != null && (recreated || !KindRules.runsOnce(ref().apiKind()));
  }

  @Override
  public String toString() {
    return ref().toString();
  }
}

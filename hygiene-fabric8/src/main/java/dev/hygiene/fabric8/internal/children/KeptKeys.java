package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.restart.References;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.ApplyResult;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Keeps the keys that a workload needs in order to start, although the list has dropped them, while
 * its change may wait: at a gate, in a pause, or for a roll policy.
 *
 * <p>For example, a new version renames a ConfigMap's key from {@code URL} to {@code DB_URL}, and
 * the StatefulSet waits for a migration. Its stored template still names {@code URL}, so a pod that
 * is evicted meanwhile could not start without it. The ConfigMap is therefore written with both
 * keys, and loses the old one after the StatefulSet has changed.
 */
final class KeptKeys {
  /**
   * The keys that one generation of a stored workload requires, by input. It is kept between
   * passes.
   */
  record Required(String generation, Map<References.Reference, Set<String>> keys) {}

  private final ChildrenRequest request;

  /** For each workload, the keys that only its stored template requires, by input. */
  private final Map<ObjectRef, Map<ObjectRef, Set<String>>> kept = new HashMap<>();

  KeptKeys(ChildrenRequest request) {
    this.request = request;
  }

  /** Notes a stored workload whose change may have to wait. */
  void add(Child workload, HasMetadata stored) {
    required(workload, stored)
        .forEach(
            (input, keys) -> {
              References.Use use = requireNonNull(workload.inputs()).get(input);
              if (use == null ? !keys.isEmpty() : !use.requiredKeys().containsAll(keys)) {
                kept.computeIfAbsent(workload.ref(), unused -> new HashMap<>())
                    .put(input.in(workload.ref().namespace()), keys);
              }
            });
  }

  /** The desired state of a child, with any keys that must stay in it. */
  Desired desired(Child child) {
    Set<String> keys = new HashSet<>();
    kept.values().forEach(inputs -> keys.addAll(inputs.getOrDefault(child.ref(), Set.of())));
    return keys.isEmpty()
        ? child.desired()
        : child.desired().with(options -> options.keeping(keys));
  }

  /**
   * Once a workload has its new template, the next pass drops the keys that were kept for the old
   * one.
   */
  void written(Child workload, ApplyResult<HasMetadata> result) {
    if (kept.containsKey(workload.ref())
        && result.outcome() != Outcome.UNCHANGED
        && !request.wiring().server().isDryRun()) {
      request.requeue(Duration.ofSeconds(1));
    }
  }

  private Map<References.Reference, Set<String>> required(Child workload, HasMetadata stored) {
    String generation = stored.getMetadata().getUid() + stored.getMetadata().getGeneration();
    Required last = request.set().requiredKeys.get(workload.ref());
    if (last == null || !last.generation().equals(generation)) {
      HasMetadata whole = request.writer().latest(stored, Lookup.Need.WHOLE).orElse(stored);
      Map<References.Reference, Set<String>> keys = new HashMap<>();
      References.of(request.copyOf(whole).content(false))
          .forEach((input, use) -> keys.put(input, use.requiredKeys()));
      last = new Required(generation, keys);
      request.set().requiredKeys.put(workload.ref(), last);
    }
    return last.keys();
  }
}

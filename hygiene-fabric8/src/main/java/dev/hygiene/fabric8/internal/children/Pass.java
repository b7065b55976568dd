package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.error.ImmutableFieldException;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.write.Result;
import dev.hygiene.fabric8.internal.write.Wiring;
import dev.hygiene.fabric8.internal.write.Writer;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One call of {@code applyChildren}: records the kinds, writes the children in order, and prunes.
 */
final class Pass {
  private final Wiring wiring;
  private final Writer writer;
  private final Household household;
  private final Workloads workloads;
  private final List<Child> inOrder;
  private final Map<ObjectRef, Result<HasMetadata>> results = new HashMap<>();
  private final List<RuntimeException> failures = new ArrayList<>();

  /** The refusals that a recreation may mend, once all else has been written. */
  private final List<RuntimeException> immutable = new ArrayList<>();

  /** The workloads that could not be prepared, and their inputs, whose change they would miss. */
  private final Set<ObjectRef> untouchable = new HashSet<>();

  Pass(Wiring wiring, Writer writer, Household household, Hasher hasher) {
    this.wiring = wiring;
    this.writer = writer;
    this.household = household;
    this.workloads = new Workloads(wiring, writer, hasher);
    this.inOrder =
        household.listed().stream().sorted(Comparator.comparingInt(Child::turn)).toList();
  }

  Results run() {
    HasMetadata owner = recordKinds().orElse(null);
    if (owner == null) {
      return new Results(
          household.listed().stream().map(child -> Result.gone(child.given())).toList(), List.of());
    }

    inOrder.stream().filter(Child::isHashed).forEach(this::prepare);
    writeTheRest(false);
    if (failures.isEmpty() && !immutable.isEmpty()) {
      immutable.clear();
      writeTheRest(true);
    }
    throwFailures();
    List<Results.Unlisted> unlisted = new Pruning(wiring, writer, household, results).run(owner);

    rollReadersOf(unlisted);
    return new Results(
        household.listed().stream().map(child -> requireNonNull(results.get(child.ref()))).toList(),
        unlisted);
  }

  /**
   * The owner, with a record that names each kind before there is a child of it; empty if it is
   * gone or going.
   */
  private Optional<HasMetadata> recordKinds() {
    OwnerRecord record = new OwnerRecord(wiring, writer, household);
    Optional<HasMetadata> owner = record.owner();
    try {
      return owner.flatMap(live -> record.update(live, Set.of()));
    } catch (KubernetesClientException e) {
      failures.add(e);
      return owner;
    }
  }

  private void prepare(Child workload) {
    try {
      workloads.prepare(workload);
    } catch (RuntimeException e) {
      failures.add(e);
      untouchable.add(workload.ref());
      workload.reads().forEach(untouchable::add);
    }
  }

  /** Writes the children that have no result yet, but for workloads whose input is not written. */
  private void writeTheRest(boolean recreating) {
    Set<ObjectRef> unwritten = new HashSet<>();
    for (Child child : inOrder) {
      if (!results.containsKey(child.ref())
          && !untouchable.contains(child.ref())
          && child.reads().noneMatch(unwritten::contains)) {
        attempt(child, recreating);
      }
      if (!results.containsKey(child.ref())) {
        unwritten.add(child.ref());
      }
    }
  }

  private void attempt(Child child, boolean recreating) {
    try {
      results.put(child.ref(), write(child, recreating && child.recreated() && failures.isEmpty()));
    } catch (RuntimeException e) {
      (!recreating && child.recreated() && e instanceof ImmutableFieldException
              ? immutable
              : failures)
          .add(e);
      // Only a refusal shows that nothing was created.
      if (e instanceof KubernetesClientException refusal && refusal.getCode() / 100 == 4) {
        return;
      }
    }
    household.family().members.put(child.ref().key(), child.ref());
  }

  private Result<HasMetadata> write(Child child, boolean mayRecreate) {
    if (child.isHashed()) {
      return workloads.apply(child, mayRecreate);
    }
    Result<HasMetadata> result = writer.apply(child.desired(), child.named(), null, mayRecreate);
    workloads.changed(child.ref(), result.resource());
    return result;
  }

  /** Pods that refer to a pruned object as optional have still read it. */
  private void rollReadersOf(List<Results.Unlisted> unlisted) {
    Set<ObjectRef> deleted =
        unlisted.stream()
            .filter(Results.Unlisted::deleted)
            .map(child -> Names.of(child.object()))
            .collect(Collectors.toSet());
    deleted.forEach(child -> workloads.changed(child, null));
    for (Child child : inOrder) {
      if (child.isHashed() && child.reads().anyMatch(deleted::contains)) {
        results.merge(
            child.ref(),
            write(child, child.recreated()),
            (first, second) ->
                first.outcome() == Outcome.UNCHANGED || second.outcome() == Outcome.UPDATED
                    ? second
                    : first);
      }
    }
  }

  private void throwFailures() {
    if (!failures.isEmpty()) {
      RuntimeException first = failures.get(0);
      Stream.concat(failures.stream(), immutable.stream())
          .distinct()
          .skip(1)
          .forEach(first::addSuppressed);
      throw first;
    }
  }
}

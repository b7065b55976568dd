package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.children.KindRules;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.rollout.References;
import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.write.Result;
import dev.hygiene.fabric8.internal.write.Wiring;
import dev.hygiene.fabric8.internal.write.Writer;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Deletes the children that are no longer listed, after a pass whose writes have all been made. */
final class Pruning {
  private static final Duration REQUEUE = Duration.ofSeconds(1);

  private final Wiring wiring;
  private final Writer writer;
  private final Household household;
  private final Family family;
  private final Search search;
  private final OwnerRecord record;
  private final Map<ObjectRef, Result<HasMetadata>> applied;
  private @Nullable Boolean ownerIsCurrent;

  Pruning(
      Wiring wiring,
      Writer writer,
      Household household,
      Map<ObjectRef, Result<HasMetadata>> applied) {
    this.wiring = wiring;
    this.writer = writer;
    this.household = household;
    this.family = household.family();
    this.search = new Search(wiring, writer, household);
    this.record = new OwnerRecord(wiring, writer, household);
    this.applied = applied;
  }

  /**
   * What became of each.
   *
   * @param owner with its record of kinds
   */
  List<Results.Unlisted> run(HasMetadata owner) {
    Set<ApiKind> recorded = record.kindsIn(owner);
    Map<Fingerprint, String> cached = search.run(recorded);
    List<Results.Unlisted> results = new ArrayList<>();
    for (ObjectRef ref : unlisted()) {
      Results.Unlisted result = prune(ref);
      if (result != null) {
        results.add(result);
      }
      if (result == null || result.deleted()) {
        family.members.remove(ref.key());
        family.kept.remove(ref.key());
        Optional.ofNullable(cached.get(ref.key()))
            .filter(version -> !version.isEmpty())
            .ifPresent(family.dismissed::add);
      }
    }
    dropKinds(owner, recorded);
    return results;
  }

  /** In the reverse of the order in which they would be written. */
  private List<ObjectRef> unlisted() {
    Map<Fingerprint, ObjectRef> rest = new HashMap<>(family.members);
    for (ObjectRef listed : applied.keySet()) {
      rest.remove(listed.key());
      family.kept.remove(listed.key());
    }
    return rest.values().stream()
        .sorted(
            Comparator.comparingInt((ObjectRef ref) -> KindRules.turnOfDeletion(ref.apiKind()))
                .thenComparing(ObjectRef::toString))
        .toList();
  }

  /** Null if it is gone, or is no child. */
  private Results.@Nullable Unlisted prune(ObjectRef ref) {
    HasMetadata named = wiring.models().named(ref);
    if (wiring.endpoints().of(named) == null) {
      return null;
    }
    HasMetadata child = family.kept.get(ref.key());
    if (child != null && writer.isCached(ref)) {
      String uid = child.getMetadata().getUid();
      child =
          writer
              .find(named, Lookup.Need.NEWEST)
              .filter(live -> uid.equals(live.getMetadata().getUid()))
              .orElse(null);
    }
    String reason = child == null ? null : reasonToKeep(child);
    if (child == null || reason == null) {
      child =
          writer
              .find(named, Lookup.Need.FRESH)
              .filter(search::isChild)
              .filter(live -> !isListed(live))
              .orElse(null);
      if (child == null) {
        return null;
      }
      reason = reasonToKeep(child);
    }
    if (reason == null && !isOwnerCurrent()) {
      reason = "its owner has changed since the list was made";
    }
    if (reason != null) {
      family.kept.put(ref.key(), child);
      return new Results.Unlisted(child, false, reason);
    }
    return writer.delete(child, household.target().uid())
        ? new Results.Unlisted(child, true, "it is no longer listed")
        : null;
  }

  /** One object may be served under two API groups. */
  private boolean isListed(HasMetadata object) {
    return applied.values().stream()
        .anyMatch(
            result ->
                object.getMetadata().getUid().equals(result.resource().getMetadata().getUid()));
  }

  private @Nullable String reasonToKeep(HasMetadata child) {
    ObjectRef ref = Names.of(child);
    if (KindRules.holdsData(ref.apiKind()) && !wiring.settings().alsoPruned().test(child)) {
      return "it holds data, and alsoPrune has not chosen it";
    }
    for (Child other : household.listed()) {
      Result<HasMetadata> result = requireNonNull(applied.get(other.ref()));
      if (result.outcome() == Outcome.HELD_BACK) {
        return "the write of " + other + " is held back";
      }
      if (other.inputs() != null
          && other.reads().noneMatch(ref::equals)
          && reads(result.resource(), ref)) {
        return "the stored pod template of " + other + " still refers to it";
      }
    }
    return null;
  }

  private boolean reads(HasMetadata workload, ObjectRef input) {
    return References.of(wiring.models().liveTree(workload, false)).keySet().stream()
        .anyMatch(reference -> reference.in(workload.getMetadata().getNamespace()).equals(input));
  }

  /** A list that was made from an old spec lacks the children of the new one. */
  private boolean isOwnerCurrent() {
    if (ownerIsCurrent == null) {
      ownerIsCurrent = record.isOwnerCurrent();
      if (!ownerIsCurrent) {
        wiring.settings().requeue(household.owner(), REQUEUE);
      }
    }
    return ownerIsCurrent;
  }

  /** Takes out of the record each kind of which the server has shown that no child is left. */
  private void dropKinds(HasMetadata owner, Set<ApiKind> recorded) {
    Set<ApiKind> dropped = new HashSet<>(recorded);
    dropped.removeAll(household.kinds());
    dropped.retainAll(family.searched);
    dropped.removeIf(
        kind ->
            family.kept.values().stream()
                .anyMatch(child -> Names.of(child).apiKind().withGroup().equals(kind.withGroup())));
    record.update(owner, dropped);
  }
}

package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.children.ChildrenPlanner;
import dev.hygiene.core.internal.children.Membership;
import dev.hygiene.core.internal.ready.ReadyCondition;
import dev.hygiene.core.internal.ready.Verdict;
import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.stored.Location;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.ChildrenResult;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.send.ApplyResults;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One call of {@code applyChildren}. It finds the children that earlier passes have labelled,
 * records on the owner what must survive a crash, writes the listed children, calls outside
 * systems, and prunes the rest. {@link ChildrenPlanner} decides the writes and deletions, and
 * {@link OwnerCheck} confirms those that cannot be undone.
 */
final class ChildrenReconciliation {
  private static final String UNMARKED =
      "no list of applyChildren has marked it, so it is never pruned. If it is not needed, delete it by hand";

  private final ChildrenRequest request;
  private final Listings listings;
  private final OwnerRecords records;
  private final OwnerCheck owner;
  private final JobRuns jobs;
  private final ChildWrites writes;
  private final ExternalCalls external;
  private final Failures failures = new Failures();
  private final List<ChildrenResult.Unlisted> unlisted = new ArrayList<>();

  ChildrenReconciliation(
      ChildrenRequest request,
      OwnerRecords records,
      Listings listings,
      ExternalCalls external,
      RestartHasher hasher) {
    this.external = external;
    this.request = request;
    this.listings = listings;
    this.records = records;
    this.owner = new OwnerCheck(request);
    this.jobs = new JobRuns(request, records, owner);
    this.writes = new ChildWrites(request, owner, jobs, hasher);
  }

  Results run() {
    if (records.isOwnerAlive()) {
      new Search(request, records, listings, failures::add).run().forEach(this::reportUnmarked);
    }
    if (records.isOwnerAlive()) {
      failures.attempt(() -> records.addLocations(request.locations()));
      addFinalizer();
    }
    if (!records.isOwnerAlive()) {
      return forDeletedOwner();
    }
    writes.prepare();
    writes.run();
    failures.attempt(() -> external.run(owner, writes::whyClosed));
    failures.attempt(this::prune);
    if (owner.objection() == null) {
      failures.attempt(this::updateOwner);
    }
    List<ApplyResult<HasMetadata>> applied = new ArrayList<>();
    request.listed().forEach(child -> applied.add(writes.resultOf(child)));
    List<Verdict> others = new ArrayList<>(failures.verdicts());
    others.addAll(external.verdicts());
    external.errors().forEach(failures::add);
    ChildVerdicts verdicts = writes.verdicts();
    HasMetadata newest = requireNonNullElse(records.owner(), request.owner());
    return new Results(
        applied,
        unlisted,
        external.lines(),
        () -> verdicts.ready(newest, others),
        failures.after(writes.errors()));
  }

  private Results forDeletedOwner() {
    new Finalization(request, records, listings, external).run(failures);
    List<Verdict> verdicts = new ArrayList<>(external.verdicts());
    verdicts.add(Verdict.State.WAITING.of(request, "is being deleted."));
    ReadyCondition ready =
        ReadyCondition.of(
            Verdict.ofAll(verdicts), request.copyOf(request.owner()), null, request.now());
    return new Results(
        request.listed().stream()
            .map(child -> ApplyResults.of(child.given(), Outcome.GONE, OwnerCheck.GONE.reason()))
            .toList(),
        List.of(),
        external.lines(),
        () -> ready,
        failures.after(List.of()));
  }

  private void reportUnmarked(ObjectRef unlabelled) {
    unlisted.add(
        new ChildrenResult.Unlisted(request.wiring().models().named(unlabelled), false, UNMARKED));
    request.warn(unlabelled + " has this owner, but " + UNMARKED + ".");
  }

  /**
   * The finalizer is added before the children that it cleans up are created. Otherwise deleting
   * the owner in between would leave them behind.
   */
  private void addFinalizer() {
    List<Child> byFinalizer = listedByFinalizer();
    try {
      if (!byFinalizer.isEmpty()) {
        records.addFinalizer(records.childrensFinalizer());
      }
    } catch (KubernetesClientException e) {
      byFinalizer.forEach(child -> writes.fail(child, ChildrenPlanner.Progress.FAILED, e));
    }
  }

  private List<Child> listedByFinalizer() {
    List<Child> byFinalizer = new ArrayList<>(request.listed());
    byFinalizer.removeIf(child -> child.membership().cleanup() != Membership.Cleanup.FINALIZER);
    return byFinalizer;
  }

  private void prune() {
    Pruning pruning =
        new Pruning(request, owner, writes.results(), writes.refused(), failures::add);
    List<ChildrenResult.Unlisted> results = new ArrayList<>(pruning.run(writes.listed()));
    if (pruning.hasUnblocked()) {
      writes.retry();
      results.removeIf(child -> !child.deleted());
      results.addAll(
          new Pruning(request, owner, writes.results(), Map.of(), failures::add)
              .run(writes.listed()));
    }
    if (results.isEmpty()) {
      return;
    }
    results.sort(
        Comparator.comparing(child -> Names.of(child.resource()), KindRules.ORDER_OF_DELETION));
    unlisted.addAll(results);
    writes.rollReadersOf(
        results.stream()
            .filter(ChildrenResult.Unlisted::deleted)
            .map(child -> Names.of(child.resource()))
            .collect(toSet()));
  }

  /**
   * Updates the records and the finalizer on the owner. A location is dropped from the record of
   * kinds, and the finalizer is removed, only after a search has shown that no child needs it.
   */
  private void updateOwner() {
    KnownChildren known = request.known();
    List<Location> kept = new ArrayList<>();
    for (Location location : records.locations()) {
      if (!known.searched.containsKey(location) || known.forbidden.contains(location)) {
        kept.add(location);
      }
    }
    boolean searchedAll = kept.isEmpty();
    known.members.forEach(
        (key, member) -> {
          if (!request.labels().set().equals(known.setListing(key))) {
            kept.add(request.locationOf(member.ref()));
          }
        });
    Set<Location> wanted =
        kept.isEmpty()
            ? request.locations()
            : Stream.concat(request.locations().stream(), kept.stream()).collect(toSet());
    known.searched.keySet().retainAll(wanted);
    records.setLocations(wanted);
    jobs.store();
    if (records.hasFinalizer(records.childrensFinalizer())
        && searchedAll
        && failures.isEmpty()
        && writes.errors().isEmpty()
        && listedByFinalizer().isEmpty()
        && known.members.values().stream().noneMatch(KnownChildren.Member::byFinalizer)) {
      records.removeFinalizer(records.childrensFinalizer());
    }
  }
}

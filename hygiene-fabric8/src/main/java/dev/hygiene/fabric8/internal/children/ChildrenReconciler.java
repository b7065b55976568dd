package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.stored.ChildLabels;
import dev.hygiene.core.internal.stored.OwnerRecord;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.send.Intents;
import dev.hygiene.fabric8.internal.send.Wiring;
import dev.hygiene.fabric8.internal.send.Writer;
import dev.hygiene.fabric8.watch.OwnerName;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The way into this package. Safe across threads. */
public final class ChildrenReconciler {
  static final int MAX_OWNERS = 100_000;

  private final Wiring wiring;
  private final Writer writer;
  private final Intents intents;
  private final OwnerWakeUps wakes;
  private final Listings listings;
  private final Cache<String, KnownChildren> owners =
      Caffeine.newBuilder().maximumSize(MAX_OWNERS).executor(Runnable::run).build();

  /** Sends no request. */
  public ChildrenReconciler(Wiring wiring, Writer writer) {
    this.wiring = wiring;
    this.writer = writer;
    this.intents = new Intents(wiring);
    this.wakes = new OwnerWakeUps(wiring);
    this.listings = new Listings(wiring);
  }

  /**
   * Makes the listed objects one set of the owner's children.
   *
   * @param set its name; empty for the default set
   */
  public Results apply(HasMetadata owner, String set, List<Entry> listed, RestartHasher hasher) {
    ChildrenRequest given = request(owner, set, listed);
    synchronized (given.known()) {
      given.known().begin(given.copyOf(owner), given.options().filter());
      ChildrenRequest request = withOneSetEach(given);
      // From here on every change wakes the owner, so none falls between a read and the end of the
      // pass.
      wakes.register(request);
      Results results = new ChildrenReconciliation(request, listings, hasher).run();
      given.known().members.keySet().stream()
          .filter(member -> given.known().setListing(member) == null)
          .forEach(kept -> wakes.add(request, kept, false));
      return results;
    }
  }

  /** Deletes what only the finalizer of an owner that is being deleted will. */
  public void cleanUp(HasMetadata owner) {
    if (!owner.hasFinalizer(OwnerRecord.ofKinds(wiring.settings().options().manager()).key())) {
      return;
    }
    ChildrenRequest request = request(owner, "", List.of());
    Failures failures = new Failures();
    synchronized (request.known()) {
      new Finalization(request, new OwnerRecords(request), listings).run(failures);
    }
    RuntimeException failure = failures.after(List.of());
    if (failure != null) {
      throw failure;
    }
  }

  /** The owners to reconcile for an event. */
  public Set<OwnerName> ownersToWake(@Nullable HasMetadata before, @Nullable HasMetadata after) {
    if (after == null && before != null && KindRules.runsOnce(Names.of(before).apiKind())) {
      noteDeletedJob(before);
    }
    return wakes.owners(before, after);
  }

  /** Gives a way to wake an owner after a delay. */
  public void wakeThrough(Consumer<OwnerName> wake) {
    wakes.wakeThrough(wake);
  }

  /** Drops what is remembered of an owner's children. */
  public void forget(HasMetadata owner) {
    String uid = intents.existing(owner).uid();
    owners.invalidate(uid);
    wakes.forget(uid);
  }

  private ChildrenRequest request(HasMetadata owner, String set, List<Entry> listed) {
    Target target = intents.existing(owner);
    ChildLabels labels =
        ChildLabels.of(wiring.settings().options().manager(), target.ref(), target.uid(), set);
    List<Child> children = new Ownership(wiring, intents, target, labels).childrenOf(listed);
    KnownChildren known =
        wiring.server().isDryRun()
            ? new KnownChildren()
            : requireNonNull(owners.get(target.uid(), unused -> new KnownChildren()));
    return new ChildrenRequest(wiring, writer, owner, target, labels, children, known, wakes);
  }

  /**
   * A child that two sets go on listing is marked for the same one by both, or its label would flip
   * for ever.
   */
  private static ChildrenRequest withOneSetEach(ChildrenRequest request) {
    String set = request.labels().set();
    Set<Fingerprint> again =
        request.known().list(set, request.listed().stream().map(Child::key).collect(toSet()));
    List<Child> children = new ArrayList<>();
    for (Child child : request.listed()) {
      String first =
          again.contains(child.key())
              ? requireNonNull(request.known().setListing(child.key()))
              : set;
      if (!first.equals(set)) {
        request.warn(child + " is listed in two sets. Leave it out of one.");
      }
      children.add(first.equals(set) ? child : child.in(first));
    }
    return new ChildrenRequest(
        request.wiring(),
        request.writer(),
        request.owner(),
        request.target(),
        request.labels(),
        children,
        request.known(),
        request.wakes());
  }

  /** A copy without a status, as from a reduced store, does not tell whether the Job had ended. */
  private void noteDeletedJob(HasMetadata job) {
    Map<String, Object> tree = wiring.models().liveTree(job, true);
    if (tree.containsKey("status") && Trees.get(tree, "spec", "ttlSecondsAfterFinished") != null) {
      for (OwnerReference owner : Models.owners(job)) {
        KnownChildren known = owners.getIfPresent(owner.getUid());
        if (known != null && wakes.isListed(owner.getUid(), Names.of(job))) {
          known.deletedJobs.put(JobRuns.nameOf(Names.of(job)), job);
        }
      }
    }
  }
}

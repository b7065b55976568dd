package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.stored.ChildLabels;
import dev.hygiene.core.internal.stored.Inventory;
import dev.hygiene.core.internal.stored.OwnerRecord;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.external.OtherOwners;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.send.Intents;
import dev.hygiene.fabric8.internal.send.Wiring;
import dev.hygiene.fabric8.internal.send.Writer;
import dev.hygiene.fabric8.watch.OwnerName;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The entry point of this package. It keeps the {@link KnownChildren} of each owner, and runs one
 * pass at a time for an owner. Safe across threads.
 */
public final class ChildrenReconciler implements OwnerCalls {
  static final int MAX_OWNERS = 100_000;

  /** The name of the set of {@link DependentWrites}. No caller can give a set a blank name. */
  private static final String DEPENDENTS = " ";

  private final Wiring wiring;
  private final Writer writer;
  private final Intents intents;
  private final OwnerWakeUps wakeUps;
  private final Listings listings;
  private final OwnerRecord kinds;
  private final OtherOwners otherOwners;
  private final String externalFinalizer;
  private final Cache<String, KnownChildren> owners =
      Caffeine.newBuilder().maximumSize(MAX_OWNERS).executor(Runnable::run).build();

  public ChildrenReconciler(Wiring wiring, Writer writer) {
    this.wiring = wiring;
    this.writer = writer;
    this.intents = new Intents(wiring);
    this.wakeUps = new OwnerWakeUps(wiring);
    this.listings = new Listings(wiring);
    this.otherOwners = new OtherOwners(wiring.server(), wiring.settings().options().manager());
    this.externalFinalizer = Inventory.finalizerOf(wiring.settings().options().manager());
    this.kinds = OwnerRecord.ofKinds(wiring.settings().options().manager());
  }

  /** Makes one set of the owner's stored children match the list. */
  @Override
  public Results apply(HasMetadata owner, ChildList list, RestartHasher hasher) {
    Target target = intents.existing(owner);
    KnownChildren known = knownOf(target);
    synchronized (known) {
      ChildrenRequest request = requestFor(owner, target, known, list);
      known.begin(request.copyOf(owner), request.options().filter());
      keepEachInOneSet(request);
      // Register before reading any child, so that a change during the pass wakes the owner again.
      wakeUps.register(request);
      OwnerRecords records = new OwnerRecords(request, kinds);
      Results results =
          new ChildrenReconciliation(
                  request,
                  records,
                  listings,
                  new ExternalCalls(request, records, otherOwners, externalFinalizer),
                  hasher)
              .run();
      for (Fingerprint member : known.members.keySet()) {
        if (known.setListing(member) == null) {
          wakeUps.add(request, member, false);
        }
      }
      return results;
    }
  }

  /** Begins a pass in which the caller applies the owner's children one at a time. */
  @Override
  public DependentCalls dependents(HasMetadata owner) {
    Target target = intents.existing(owner);
    KnownChildren known = knownOf(target);
    synchronized (known) {
      ChildSet set = setOf(known, target, DEPENDENTS);
      ChildrenRequest request =
          new ChildrenRequest(
              wiring, writer, owner, target, set, List.of(), List.of(), Set.of(), known, wakeUps);
      wakeUps.register(request);
      return new DependentWrites(request, intents);
    }
  }

  /**
   * For an owner that is being deleted, removes its external records, and deletes the children that
   * the garbage collector will not.
   */
  @Override
  public void cleanUp(HasMetadata owner) {
    if (!owner.hasFinalizer(kinds.key()) && !owner.hasFinalizer(externalFinalizer)) {
      return;
    }
    Target target = intents.existing(owner);
    KnownChildren known = knownOf(target);
    Failures failures = new Failures();
    synchronized (known) {
      ChildrenRequest request = requestFor(owner, target, known, ChildList.EMPTY);
      OwnerRecords records = new OwnerRecords(request, kinds);
      new Finalization(
              request,
              records,
              listings,
              new ExternalCalls(request, records, otherOwners, externalFinalizer))
          .run(failures);
    }
    RuntimeException failure = failures.after(List.of());
    if (failure != null) {
      throw failure;
    }
  }

  /** The owners to reconcile for an event. */
  @Override
  public Set<OwnerName> ownersToWake(@Nullable HasMetadata before, @Nullable HasMetadata after) {
    if (after == null && before != null && KindRules.runsOnce(Names.of(before).apiKind())) {
      noteDeletedJob(before);
    }
    return wakeUps.owners(before, after);
  }

  /** Sets the callback that wakes an owner when a delay has passed. */
  @Override
  public void wakeThrough(Consumer<OwnerName> wake) {
    wakeUps.wakeThrough(wake);
  }

  /** Drops what is remembered of an owner's children. */
  @Override
  public void forget(HasMetadata owner) {
    String uid = intents.existing(owner).uid();
    owners.invalidate(uid);
    wakeUps.forget(uid);
  }

  private ChildrenRequest requestFor(
      HasMetadata owner, Target target, KnownChildren known, ChildList list) {
    ChildSet set = setOf(known, target, list.set());
    ChildFactory factory = new ChildFactory(wiring, intents, target, set);
    List<Child> children = factory.childrenOf(list.entries());
    return new ChildrenRequest(
        wiring,
        writer,
        owner,
        target,
        set,
        children,
        factory.recordsOf(list.records(), children),
        ChildrenRequest.locationsOf(children, target.ref()),
        known,
        wakeUps);
  }

  private KnownChildren knownOf(Target owner) {
    if (owner.uid().isEmpty()) {
      throw new IllegalArgumentException(
          owner.ref()
              + ": .metadata.uid is missing, so it can own nothing. Pass the owner as the server or an informer gave it.");
    }
    return wiring.server().isDryRun()
        ? new KnownChildren()
        : requireNonNull(owners.get(owner.uid(), unused -> new KnownChildren()));
  }

  private ChildSet setOf(KnownChildren known, Target owner, String name) {
    return known.sets.computeIfAbsent(
        name,
        unused ->
            new ChildSet(
                ChildLabels.of(
                    wiring.settings().options().manager(), owner.ref(), owner.uid(), name)));
  }

  /**
   * If two sets go on listing one child, both label it for the same set. Otherwise its label would
   * flip for ever.
   */
  private static void keepEachInOneSet(ChildrenRequest request) {
    String set = request.labels().set();
    Set<Fingerprint> keys = new HashSet<>();
    request.listed().forEach(child -> keys.add(child.key()));
    Set<Fingerprint> before = request.known().list(set, keys);
    request
        .listed()
        .replaceAll(
            child -> {
              String first =
                  before.contains(child.key())
                      ? requireNonNull(request.known().setListing(child.key()))
                      : set;
              if (first.equals(set)) {
                return child;
              }
              request.warn(child + " is listed in two sets. Leave it out of one.");
              return child.in(first);
            });
  }

  /**
   * Keeps the last state of a deleted Job, which shows whether it had finished. A copy without a
   * status, as from an informer that strips fields, cannot show that and is ignored.
   */
  private void noteDeletedJob(HasMetadata job) {
    Map<String, Object> tree = wiring.models().liveTree(job, true);
    if (tree.containsKey("status") && Trees.get(tree, "spec", "ttlSecondsAfterFinished") != null) {
      for (OwnerReference owner : Models.owners(job)) {
        KnownChildren known = owners.getIfPresent(owner.getUid());
        if (known != null && wakeUps.isListed(owner.getUid(), Names.of(job))) {
          known.deletedJobs.put(JobRuns.nameOf(Names.of(job)), job);
        }
      }
    }
  }
}

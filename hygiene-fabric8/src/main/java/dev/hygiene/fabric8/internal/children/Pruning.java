package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.children.Blockers;
import dev.hygiene.core.internal.children.ChildrenPlanner;
import dev.hygiene.core.internal.children.ChildrenPlanner.Action;
import dev.hygiene.core.internal.children.ChildrenPlanner.Listed;
import dev.hygiene.core.internal.children.ChildrenPlanner.Unlisted;
import dev.hygiene.core.internal.children.ChildrenPlanner.Verb;
import dev.hygiene.core.internal.children.Needs;
import dev.hygiene.core.internal.children.Usage;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.stored.Marks;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.ChildrenResult;
import dev.hygiene.fabric8.internal.children.KnownChildren.Cascade;
import dev.hygiene.fabric8.internal.children.KnownChildren.Member;
import dev.hygiene.fabric8.internal.children.KnownChildren.QueryTime;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.send.DataGuard;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Deletes or keeps the labelled children that are no longer listed, as {@link ChildrenPlanner}
 * decides.
 *
 * <p>The first plan is made from the informers' caches, so a pass that only keeps children sends no
 * request. If the plan would delete any, the objects that it depends on are read from the server,
 * and the plan is made again. It is also made again after each round of deletions. For example, if
 * a Deployment and its ConfigMap both leave the list, the first round deletes the Deployment, and
 * only the second finds that nothing needs the ConfigMap.
 */
final class Pruning {
  private final ChildrenRequest request;
  private final KnownChildren known;
  private final OwnerCheck owner;
  private final Consumer<RuntimeException> failed;
  private final UsageReader usageReader;
  private final DataGuard data;
  private final Map<ObjectRef, ApplyResult<HasMetadata>> applied;

  /** The listed children whose write has failed, each with the error's message. */
  private final Map<Child, String> refused;

  private final Map<ObjectRef, HasMetadata> candidates = new HashMap<>();
  private final Map<ObjectRef, Boolean> blockers = new HashMap<>();
  private final Set<ObjectRef> confirmed = new HashSet<>();
  private final Map<Fingerprint, String> cachedVersions = new HashMap<>();
  private final List<ChildrenResult.Unlisted> results = new ArrayList<>();
  private boolean unblocked;

  Pruning(
      ChildrenRequest request,
      OwnerCheck owner,
      Map<ObjectRef, ApplyResult<HasMetadata>> applied,
      Map<Child, String> refused,
      Consumer<RuntimeException> failed) {
    this.request = request;
    this.known = request.known();
    this.owner = owner;
    this.usageReader = new UsageReader(request, applied);
    this.applied = applied;
    this.refused = refused;
    this.failed = failed;
    this.data = new DataGuard(request.wiring());
  }

  /** Returns what happened to each unlisted child. */
  List<ChildrenResult.Unlisted> run(List<Listed> listed) {
    scanCaches();
    for (var member : List.copyOf(known.members.entrySet())) {
      if (member.getValue().set().equals(request.labels().set())
          && known.setListing(member.getKey()) == null) {
        addIfCandidate(member.getValue().ref(), Lookup.Need.NEWEST);
      }
    }
    while (!candidates.isEmpty()) {
      List<Action> plan = ChildrenPlanner.deletions(listed, facts(), usage(), owner.reason());
      List<Action> deletions =
          plan.stream().filter(action -> action.verb() == Verb.DELETE).toList();
      if (deletions.isEmpty()) {
        plan.forEach(this::keep);
      } else if (deletions.stream().map(Action::child).allMatch(confirmed::contains)) {
        deletions.forEach(this::delete);
      } else {
        confirm(deletions);
      }
    }
    return results;
  }

  /** Whether a child was deleted that had made the server refuse a listed one. */
  boolean hasUnblocked() {
    return unblocked;
  }

  /**
   * Finds, without any request, the children in the informers' caches that another replica has
   * created.
   */
  private void scanCaches() {
    for (HasMetadata object : request.wiring().live().caches().ownedBy(request.target().uid())) {
      ObjectRef ref = Names.of(object);
      if (applied.containsKey(ref) || known.setListing(ref.key()) != null) {
        continue;
      }
      Fingerprint key = ref.key();
      String version = requireNonNullElse(object.getMetadata().getResourceVersion(), "");
      cachedVersions.put(key, version);
      if (!known.members.containsKey(key) && !known.dismissed.contains(version)) {
        String set = request.labels().setOf(request.marksOf(object));
        // An informer may strip labels, and then only the server can tell whether this is a member.
        if (set != null || mayLackLabels(request.copyOf(object))) {
          known.members.put(
              key, new Member(ref, requireNonNullElse(set, request.labels().set()), false));
        } else {
          known.otherOwned.put(key, ref);
        }
      }
    }
    known.dismissed.retainAll(new HashSet<>(cachedVersions.values()));
  }

  private static boolean mayLackLabels(Copy cached) {
    return cached.creationTimestamp().isEmpty()
        || (Trees.map(cached.metadata().get("labels")).isEmpty()
            && cached.managedFields().stream()
                .anyMatch(entry -> entry.owns(Path.of("metadata", "labels"))));
  }

  /**
   * Looks the object up, and makes it a candidate for deletion if its labels say that it is in this
   * set.
   */
  private void addIfCandidate(ObjectRef ref, Lookup.Need need) {
    candidates.remove(ref);
    attempt(
        ref,
        () -> {
          HasMetadata stored = request.find(ref, need).orElse(null);
          if (stored != null
              && need != Lookup.Need.FRESH
              && request.marksOf(stored).labels().isEmpty()) {
            stored = request.find(ref, Lookup.Need.FRESH).orElse(null);
          }
          Marks marks = stored == null ? null : request.marksOf(stored);
          String set = marks == null ? null : request.labels().setOf(marks);
          if (stored == null || marks == null || set == null) {
            dismiss(ref, stored != null);
          } else if (!set.equals(request.labels().set())) {
            known.members.put(
                ref.key(), new Member(ref, set, request.labels().isByFinalizer(marks)));
          } else if (isListed(stored.getMetadata().getUid())) {
            // One object may be served under two API groups, as Events are.
            dismiss(ref, false);
          } else if (!stored.isMarkedForDeletion()) {
            candidates.put(ref, stored);
          }
        });
  }

  private boolean isListed(String uid) {
    return applied.values().stream()
        .anyMatch(result -> uid.equals(result.resource().getMetadata().getUid()));
  }

  private List<Unlisted> facts() {
    QueryTime now = known.at(request.now());
    known.cascades.values().removeIf(cascade -> cascade.asked().isExpired(now));
    List<Unlisted> facts = new ArrayList<>();
    candidates.forEach(
        (ref, stored) -> {
          Cascade cascade = known.cascades.get(ref.key());
          facts.add(
              new Unlisted(
                  ref,
                  cascade == null
                      ? DataGuard.ofKind(request.wiring().settings(), ref.apiKind(), stored)
                      : cascade.reason(),
                  blockers.computeIfAbsent(ref, unused -> blocks(ref, stored)),
                  known.deletionsOf(ref.key())));
        });
    return facts;
  }

  private Usage usage() {
    return candidates.keySet().stream().map(ObjectRef::apiKind).anyMatch(Needs::mayInclude)
        ? usageReader.usage()
        : new Usage();
  }

  private boolean blocks(ObjectRef ref, HasMetadata stored) {
    return refused.entrySet().stream()
        .anyMatch(
            refusal -> {
              Child child = refusal.getKey();
              Map<String, Object> desired = child.desired().tree();
              return child.ref().apiKind().withGroup().equals(ref.apiKind().withGroup())
                  && child.ref().namespace().equals(ref.namespace())
                  && Blockers.blocks(
                      ref, request.copyOf(stored).content(false), desired, refusal.getValue())
                  && (!Blockers.isAlreadyAllocated(refusal.getValue())
                      || isValid(child, Blockers.withoutAllocated(desired)));
            });
  }

  /** Whether the server would create the child with this content. */
  private boolean isValid(Child child, Map<String, Object> content) {
    try {
      request.wiring().server().validateCreate(child.ref(), child.named(), content);
      return true;
    } catch (KubernetesClientException invalid) {
      return false;
    }
  }

  /**
   * Checks the planned deletions against the server. The owner is read last: if it is unchanged
   * then, the list was still current during all the earlier reads.
   */
  private void confirm(List<Action> deletions) {
    for (Action deletion : deletions) {
      ObjectRef ref = deletion.child();
      if (!confirmed.add(ref)) {
        continue;
      }
      if (request.wiring().live().isCached(ref)) {
        addIfCandidate(ref, Lookup.Need.FRESH);
      }
      HasMetadata stored = candidates.get(ref);
      if (stored != null) {
        attempt(
            ref,
            () ->
                Optional.ofNullable(data.ofDependents(stored))
                    .ifPresent(reason -> keepForData(ref, reason)));
      }
      if (Needs.mayInclude(ref.apiKind())) {
        usageReader.distrustCaches();
      }
    }
    owner.confirm();
  }

  private void keepForData(ObjectRef ref, String reason) {
    known.cascades.put(ref.key(), new Cascade(reason, known.at(request.now())));
    request.warn(ref + " is no longer listed, and stays: " + reason + ".");
  }

  private void keep(Action action) {
    results.add(
        new ChildrenResult.Unlisted(
            requireNonNull(candidates.remove(action.child())), false, action.reason()));
    if (action.reason().equals(ChildrenPlanner.KEEPS_COMING_BACK)) {
      request.warn(action.child() + " is not deleted again: " + action.reason() + ".");
    }
  }

  private void delete(Action action) {
    ObjectRef ref = action.child();
    HasMetadata stored = requireNonNull(candidates.get(ref));
    attempt(
        ref,
        () -> {
          ApplyResult<HasMetadata> result =
              request.writer().remove(stored, action.reason(), request.labels(), false);
          boolean released = !result.changes().isEmpty();
          candidates.remove(ref);
          // A child with a finalizer stays a member until it is gone, since its pods may still run.
          if (released || stored.getFinalizers().isEmpty()) {
            dismiss(ref, released || result.outcome() == Outcome.GONE);
          }
          if (result.outcome() != Outcome.GONE) {
            known.deleted(ref.key());
            unblocked |= blockers.getOrDefault(ref, false);
            results.add(
                new ChildrenResult.Unlisted(
                    stored,
                    !released,
                    released
                        ? "it has another owner, and no longer has this one"
                        : action.reason()));
          }
        });
  }

  /**
   * Runs a step for one child, so that its failure stops no other. A child that fails stays a
   * member, so the objects that it needs are kept too.
   */
  private void attempt(ObjectRef ref, Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      failed.accept(e);
      HasMetadata stored =
          requireNonNullElseGet(candidates.remove(ref), () -> request.wiring().models().named(ref));
      results.add(new ChildrenResult.Unlisted(stored, false, String.valueOf(e.getMessage())));
    }
  }

  private void dismiss(ObjectRef ref, boolean exists) {
    known.members.remove(ref.key());
    if (exists && Needs.mayHaveNeeds(ref.apiKind())) {
      known.otherOwned.put(ref.key(), ref);
    }
    String version = cachedVersions.getOrDefault(ref.key(), "");
    if (!version.isEmpty()) {
      known.dismissed.add(version);
    }
  }
}

package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.hygiene.core.internal.restart.Readiness;
import dev.hygiene.core.internal.restart.Workload;
import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.send.Wiring;
import dev.hygiene.fabric8.watch.Alarms;
import dev.hygiene.fabric8.watch.OwnerName;
import dev.hygiene.fabric8.watch.UpdateFilter;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which owners depend on which objects, as of each one's latest pass. Safe across threads. */
final class OwnerWakeUps {
  private static final Logger LOG = LoggerFactory.getLogger("dev.hygiene");

  /** Stands for any workload's roll, whose end may let another go on. */
  static final Fingerprint ROLLS = Fingerprint.ofText("rolls");

  private static final int MAX_KINDS = 1000;

  /**
   * What one set of children depends on.
   *
   * @param others its listed children, the unlisted ones that stay, and perhaps {@link #ROLLS}
   * @param read what its pods refer to
   * @param added what the author has added to their hashes
   * @param addedBefore the same in the pass before, so that no event is lost until this one has its
   *     hashes
   */
  private record Dependencies(
      Set<Fingerprint> others,
      Set<Fingerprint> read,
      Set<Fingerprint> added,
      Set<Fingerprint> addedBefore) {
    Stream<Fingerprint> all() {
      return Stream.of(others, read, added, addedBefore).flatMap(Set::stream);
    }

    /**
     * A pass hashes an input that it lists after it has written it, but the author has read one
     * before.
     */
    boolean hasNotHashed(Fingerprint written, boolean byPass) {
      return added.contains(written)
          || addedBefore.contains(written)
          || (read.contains(written) && !(byPass && others.contains(written)));
    }
  }

  /** What one owner depends on, by its sets. */
  private record Interest(OwnerName owner, Map<String, Dependencies> sets) {
    Stream<Fingerprint> objects() {
      return sets.values().stream().flatMap(Dependencies::all);
    }
  }

  private final Wiring wiring;

  private final UpdateFilter filter;

  /** By the owner's uid, from the one whose last pass is longest ago. */
  private final Map<String, Interest> interests = new LinkedHashMap<>();

  private final Map<Fingerprint, Set<String>> interested = new HashMap<>();
  private final Set<ApiKind> heardOf = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Alarms<OwnerName> alarms;
  private boolean warned;

  OwnerWakeUps(Wiring wiring) {
    this.wiring = wiring;

    this.filter = UpdateFilter.create(wiring.settings().options().filter()).includingStatus();
  }

  void wakeThrough(Consumer<OwnerName> consumer) {
    alarms = new Alarms<>(consumer);
  }

  /** Whether an event of this kind has ever come, so that something watches it. */
  boolean hasHeardOf(ApiKind kind) {
    return heardOf.contains(kind);
  }

  /** Wakes the owner after a delay; null if the operator has given no way to. */
  @Nullable Consumer<Duration> alarmFor(ObjectRef owner) {
    Alarms<OwnerName> present = alarms;
    return present == null ? null : delay -> present.set(nameOf(owner), delay);
  }

  private static OwnerName nameOf(ObjectRef owner) {
    return new OwnerName(owner.apiVersion(), owner.kind(), owner.namespace(), owner.name());
  }

  /** Notes the listed children of one set and their inputs, in place of all that the set had. */
  void register(ChildrenRequest request) {
    Set<Fingerprint> listed = new HashSet<>();
    Set<Fingerprint> inputs = new HashSet<>();
    for (Child child : request.listed()) {
      listed.add(child.key());
      child.reads().forEach(input -> inputs.add(input.key()));
    }
    register(request, listed, inputs);
  }

  /**
   * Adds to that an object that the pass has turned out to depend on.
   *
   * @param input whether the author has added it to a restart hash
   */
  synchronized void add(ChildrenRequest request, Fingerprint object, boolean input) {
    String uid = request.target().uid();
    String set = request.labels().set();
    Interest interest = interests.get(uid);
    Dependencies objects = interest == null ? null : interest.sets().get(set);
    if (objects != null) {
      (input ? objects.added() : objects.others()).add(object);
      interested.computeIfAbsent(object, unused -> new HashSet<>(2)).add(uid);
    }
  }

  synchronized boolean isListed(String owner, ObjectRef object) {
    return interested.getOrDefault(object.key(), Set.of()).contains(owner);
  }

  private synchronized void register(
      ChildrenRequest request, Set<Fingerprint> listed, Set<Fingerprint> inputs) {
    String uid = request.target().uid();
    String set = request.labels().set();
    Interest interest =
        requireNonNullElseGet(
            interests.get(uid),
            () -> new Interest(nameOf(request.target().ref()), new HashMap<>()));
    Dependencies last = interest.sets().get(set);
    Dependencies next =
        new Dependencies(listed, inputs, new HashSet<>(), last == null ? Set.of() : last.added());
    boolean same =
        last != null
            && last.others().equals(listed)
            && last.read().equals(inputs)
            && last.added().containsAll(last.addedBefore());
    if (!same) {
      forget(uid);
    }
    interest.sets().put(set, next);
    // Putting it in again makes it the newest.
    interests.remove(uid);
    interests.put(uid, interest);
    if (!same) {
      interest
          .objects()
          .forEach(
              object -> interested.computeIfAbsent(object, unused -> new HashSet<>(2)).add(uid));
    }
    if (interests.size() > ChildrenReconciler.MAX_OWNERS) {
      forget(interests.keySet().iterator().next());
      if (!warned) {
        warned = true;
        LOG.warn(
            "More than {} owners have had children, so those that have rested longest are no longer woken. Call forget for an owner that is deleted.",
            ChildrenReconciler.MAX_OWNERS);
      }
    }
  }

  synchronized void forget(String uid) {
    Interest old = interests.remove(uid);
    if (old != null) {
      old.objects()
          .forEach(
              object ->
                  interested.computeIfPresent(
                      object,
                      (unused, owners) -> owners.remove(uid) && owners.isEmpty() ? null : owners));
    }
  }

  Set<OwnerName> owners(@Nullable HasMetadata before, @Nullable HasMetadata after) {
    HasMetadata object =
        requireNonNull(
            after == null ? before : after, "An event has an object before it, after it, or both.");
    String controller =
        Models.owners(object).stream()
            .filter(owner -> Boolean.TRUE.equals(owner.getController()))
            .map(OwnerReference::getUid)
            .findFirst()
            .orElse("");
    ObjectRef ref = Names.of(object);
    if (heardOf.size() < MAX_KINDS) {
      heardOf.add(ref.apiKind());
    }
    // An unlisted child that a cache shows late is still to be pruned.
    Map<String, OwnerName> owners = interestedIn(ref.key(), before == null ? controller : "");
    if (after != null && !owners.isEmpty()) {
      if (before != null && !filter.isMeaningful(before, after)) {
        return Set.of();
      }
      if (wiring.live().wrote(before, after)
          && !isNewsTo(
              controller,
              ref.key(),
              wiring.live().ownWrites().isListed(new ObjectCopy<>(after, wiring.models())))) {
        owners.remove(controller);
      }
    }
    Map<String, OwnerName> waiting = interestedIn(ROLLS, "");
    if (!waiting.isEmpty() && isRolling(before) && !isRolling(after)) {
      owners.putAll(waiting);
    }
    return Set.copyOf(owners.values());
  }

  /**
   * Whether the owner's pods read an object that we have written, and no pass has hashed it since.
   */
  private synchronized boolean isNewsTo(String owner, Fingerprint object, boolean writtenByPass) {
    Interest interest = interests.get(owner);
    return interest != null
        && interest.sets().values().stream()
            .anyMatch(set -> set.hasNotHashed(object, writtenByPass));
  }

  private boolean isRolling(@Nullable HasMetadata object) {
    return object != null
        && Readiness.mayBeRolling(
            Names.of(object).apiKind(),
            Workload.of(
                new ObjectCopy<>(object, wiring.models()), wiring.settings().options().manager()));
  }

  private synchronized Map<String, OwnerName> interestedIn(Fingerprint object, String also) {
    return Stream.concat(interested.getOrDefault(object, Set.of()).stream(), Stream.of(also))
        .distinct()
        .filter(interests::containsKey)
        .collect(
            Collectors.toMap(
                uid -> uid,
                uid -> requireNonNull(interests.get(uid)).owner(),
                (one, same) -> one,
                HashMap::new));
  }
}

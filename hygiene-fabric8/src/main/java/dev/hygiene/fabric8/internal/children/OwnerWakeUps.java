package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.hygiene.core.internal.restart.RolloutStatus;
import dev.hygiene.core.internal.restart.Workload;
import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.live.OwnWrites;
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

/**
 * Maps an informer's event to the owners that must be reconciled. Each pass registers the objects
 * that its owner depends on, and an index leads from each object back to those owners. Safe across
 * threads.
 *
 * <p>For example, an owner lists a ConfigMap, and a Deployment that mounts it and a Secret of the
 * user's. A change to the Secret wakes the owner. The event for the pass's own write to the
 * ConfigMap does not, because that pass has hashed the new value. If the operator writes the
 * ConfigMap with a plain {@code apply}, the owner is woken, because no pass has hashed that.
 */
final class OwnerWakeUps {
  private static final Logger LOG = LoggerFactory.getLogger("dev.hygiene");

  /**
   * A key that is no object's. An owner whose roll waits depends on it, and is woken when any
   * workload's roll ends.
   */
  static final Fingerprint ANY_ROLL = Fingerprint.ofText("rolls");

  private static final int MAX_KINDS = 1000;

  /**
   * What one set of children depends on.
   *
   * @param others its listed children, the unlisted ones that are kept, and perhaps {@link
   *     #ANY_ROLL}
   * @param read the ConfigMaps and Secrets that its pods refer to
   * @param added the objects that the caller has added to its restart hashes in this pass
   * @param addedBefore those of the previous pass, so that no event is lost before this pass has
   *     built its hashes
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
     * Whether our own write to an object has yet to reach the restart hashes. A pass hashes a
     * listed input after writing it, so that write has. An object that the caller adds was read
     * before the write.
     */
    boolean hasNotHashed(Fingerprint written, boolean byPass) {
      return added.contains(written)
          || addedBefore.contains(written)
          || (read.contains(written) && !(byPass && others.contains(written)));
    }
  }

  /** What one owner depends on, by its sets. */
  private record Registration(OwnerName owner, Map<String, Dependencies> sets) {
    Stream<Fingerprint> objects() {
      return sets.values().stream().flatMap(Dependencies::all);
    }
  }

  private final Wiring wiring;
  private final UpdateFilter filter;

  /** Keyed by the owner's uid, with the least recently reconciled owner first. */
  private final Map<String, Registration> registrations = new LinkedHashMap<>();

  private final Map<Fingerprint, Set<String>> ownersByObject = new HashMap<>();
  private final Set<ApiKind> kindsWithEvents = ConcurrentHashMap.newKeySet();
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
  boolean hasSeenEventOf(ApiKind kind) {
    return kindsWithEvents.contains(kind);
  }

  /** A callback that wakes the owner after a delay; null if the operator has set none. */
  @Nullable Consumer<Duration> alarmFor(ObjectRef owner) {
    Alarms<OwnerName> present = alarms;
    return present == null ? null : delay -> present.set(nameOf(owner), delay);
  }

  private static OwnerName nameOf(ObjectRef owner) {
    return new OwnerName(owner.apiVersion(), owner.kind(), owner.namespace(), owner.name());
  }

  /**
   * Registers the listed children of one set and their inputs, replacing the set's earlier
   * dependencies.
   */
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
   * Adds a dependency that the pass has discovered since it registered.
   *
   * @param input whether the caller has added the object to a restart hash
   */
  synchronized void add(ChildrenRequest request, Fingerprint object, boolean input) {
    String uid = request.target().uid();
    String set = request.labels().set();
    Registration registration = registrations.get(uid);
    Dependencies objects = registration == null ? null : registration.sets().get(set);
    if (objects != null) {
      (input ? objects.added() : objects.others()).add(object);
      ownersByObject.computeIfAbsent(object, unused -> new HashSet<>(2)).add(uid);
    }
  }

  synchronized boolean isListed(String owner, ObjectRef object) {
    return ownersByObject.getOrDefault(object.key(), Set.of()).contains(owner);
  }

  private synchronized void register(
      ChildrenRequest request, Set<Fingerprint> listed, Set<Fingerprint> inputs) {
    String uid = request.target().uid();
    String set = request.labels().set();
    Registration registration =
        requireNonNullElseGet(
            registrations.get(uid),
            () -> new Registration(nameOf(request.target().ref()), new HashMap<>()));
    Dependencies last = registration.sets().get(set);
    Dependencies next =
        new Dependencies(listed, inputs, new HashSet<>(), last == null ? Set.of() : last.added());
    // In an idle pass the set depends on the same objects as before, and the index stays as it is.
    boolean same =
        last != null
            && last.others().equals(listed)
            && last.read().equals(inputs)
            && last.added().containsAll(last.addedBefore());
    if (!same) {
      forget(uid);
    }
    registration.sets().put(set, next);
    // Inserting it again moves it to the end of the eviction order.
    registrations.remove(uid);
    registrations.put(uid, registration);
    if (!same) {
      registration
          .objects()
          .forEach(
              object ->
                  ownersByObject.computeIfAbsent(object, unused -> new HashSet<>(2)).add(uid));
    }
    if (registrations.size() > ChildrenReconciler.MAX_OWNERS) {
      forget(registrations.keySet().iterator().next());
      if (!warned) {
        warned = true;
        LOG.warn(
            "More than {} owners have had children, so those that have rested longest are no longer woken. Call forget for an owner that is deleted.",
            ChildrenReconciler.MAX_OWNERS);
      }
    }
  }

  synchronized void forget(String uid) {
    Registration old = registrations.remove(uid);
    if (old != null) {
      old.objects()
          .forEach(
              object ->
                  ownersByObject.computeIfPresent(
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
    if (kindsWithEvents.size() < MAX_KINDS) {
      kindsWithEvents.add(ref.apiKind());
    }
    // A new object also wakes its controller, since it may be an unlisted child that must be
    // pruned.
    Map<String, OwnerName> owners = ownersOf(ref.key(), before == null ? controller : "");
    if (after != null && !owners.isEmpty()) {
      if (before != null && !filter.isMeaningful(before, after)) {
        return Set.of();
      }
      if (wiring.live().wrote(before, after)) {
        OwnWrites writes = wiring.live().ownWrites();
        ObjectCopy<HasMetadata> version = new ObjectCopy<>(after, wiring.models());
        if (!needsRehash(controller, ref.key(), writes.isListed(version))) {
          owners.remove(controller);
        }
        owners.keySet().removeIf(owner -> writes.isWriter(owner, version));
      }
    }
    Map<String, OwnerName> waiting = ownersOf(ANY_ROLL, "");
    if (!waiting.isEmpty() && isRolling(before) && !isRolling(after)) {
      owners.putAll(waiting);
    }
    return Set.copyOf(owners.values());
  }

  /**
   * Whether the owner's pods read an object that we have written, and no pass has hashed it since.
   */
  private synchronized boolean needsRehash(
      String owner, Fingerprint object, boolean writtenByPass) {
    Registration registration = registrations.get(owner);
    return registration != null
        && registration.sets().values().stream()
            .anyMatch(set -> set.hasNotHashed(object, writtenByPass));
  }

  private boolean isRolling(@Nullable HasMetadata object) {
    return object != null
        && RolloutStatus.mayBeRolling(
            Names.of(object).apiKind(),
            Workload.of(
                new ObjectCopy<>(object, wiring.models()), wiring.settings().options().manager()));
  }

  private synchronized Map<String, OwnerName> ownersOf(Fingerprint object, String also) {
    return Stream.concat(ownersByObject.getOrDefault(object, Set.of()).stream(), Stream.of(also))
        .distinct()
        .filter(registrations::containsKey)
        .collect(
            Collectors.toMap(
                uid -> uid,
                uid -> requireNonNull(registrations.get(uid)).owner(),
                (one, same) -> one,
                HashMap::new));
  }
}

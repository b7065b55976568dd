package dev.hygiene.fabric8.internal.children;

import dev.hygiene.core.internal.children.Membership;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.plan.Options;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.stored.ChildLabels;
import dev.hygiene.core.internal.stored.Location;
import dev.hygiene.core.internal.stored.Marks;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.send.ApplyContext;
import dev.hygiene.fabric8.internal.send.Confirmation;
import dev.hygiene.fabric8.internal.send.Wiring;
import dev.hygiene.fabric8.internal.send.Writer;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The arguments of one pass over one set of an owner's children, and the services that it uses.
 *
 * @param owner the copy from which the caller made the list
 * @param listed in the caller's order
 * @param locations the kinds and namespaces of the listed children, except the retained ones
 */
record ChildrenRequest(
    Wiring wiring,
    Writer writer,
    HasMetadata owner,
    Target target,
    ChildSet set,
    List<Child> listed,
    List<ListedRecords> records,
    Set<Location> locations,
    KnownChildren known,
    OwnerWakeUps wakeUps) {
  ChildLabels labels() {
    return set.labels;
  }

  static Set<Location> locationsOf(List<Child> listed, ObjectRef owner) {
    Set<Location> locations = new HashSet<>();
    for (Child child : listed) {
      if (child.membership().cleanup() != Membership.Cleanup.NOTHING) {
        locations.add(Location.of(child.ref(), owner));
      }
    }
    return locations;
  }

  Location locationOf(ObjectRef child) {
    return Location.of(child, target.ref());
  }

  <T extends HasMetadata> ObjectCopy<T> copyOf(T object) {
    return new ObjectCopy<>(object, wiring.models());
  }

  /** The stored object of this name; empty if there is none, or its kind is no longer served. */
  Optional<HasMetadata> find(ObjectRef ref, Lookup.Need need) {
    HasMetadata named = wiring.models().named(ref);
    return wiring.server().endpoints().of(named) == null
        ? Optional.empty()
        : writer.find(named, need);
  }

  Marks marksOf(HasMetadata object) {
    return Marks.of(Names.of(object), copyOf(object).metadata());
  }

  /** Asks for another pass after a delay. */
  void requeue(Duration delay) {
    requeue(owner, delay);
  }

  /** Asks for a pass over this or another owner after a delay. */
  void requeue(HasMetadata any, Duration delay) {
    new ApplyContext(
            ApplyContext.Recreate.NEVER, Confirmation.NONE, any, wakeUps.alarmFor(Names.of(any)))
        .requeue(wiring.settings(), any, delay);
  }

  /** Whether an event will come when this object changes. */
  boolean isWatched(ObjectRef object) {
    return wiring.live().caches().watch(object.apiKind())
        ? wiring.live().isCached(object)
        : wakeUps.hasSeenEventOf(object.apiKind());
  }

  /** The context for one child's write. */
  ApplyContext context(ApplyContext.Recreate recreate, Confirmation confirmation) {
    return new ApplyContext(recreate, confirmation, owner, wakeUps.alarmFor(target.ref()));
  }

  Options options() {
    return wiring.settings().options();
  }

  Instant now() {
    return wiring.settings().clock().instant();
  }

  /** Warns about the owner, once for each message. */
  void warn(String message) {
    wiring.listeners().warnOnce(owner, toString(), message);
  }

  @Override
  public String toString() {
    return target.ref().toString();
  }
}

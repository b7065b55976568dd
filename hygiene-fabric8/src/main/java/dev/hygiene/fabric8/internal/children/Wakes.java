package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.write.Writer;
import dev.hygiene.fabric8.watch.OwnerName;
import dev.hygiene.fabric8.watch.UpdateFilter;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which owners depend on which objects, as of each one's latest pass. Safe across threads. */
final class Wakes {
  private static final Logger LOG = LoggerFactory.getLogger("dev.hygiene");

  /**
   * What one owner depends on.
   *
   * @param sets the objects of each of its sets
   */
  private record Interest(OwnerName owner, Map<String, Set<Fingerprint>> sets) {
    Stream<Fingerprint> objects() {
      return sets.values().stream().flatMap(Set::stream);
    }
  }

  private final Writer writer;
  private final UpdateFilter filter;

  /** By the owner's uid, from the one whose last pass is longest ago. */
  private final Map<String, Interest> interests = new LinkedHashMap<>();

  private final Map<Fingerprint, Set<String>> interested = new HashMap<>();
  private boolean warned;

  Wakes(Writer writer, MetadataFilter stamps) {
    this.writer = writer;
    this.filter = UpdateFilter.create(stamps).includingStatus();
  }

  /** Notes the listed children of one set, their inputs, and the unlisted ones that stay. */
  void register(ChildrenRequest request, List<Fingerprint> kept) {
    ObjectRef ref = request.target().ref();
    Set<Fingerprint> objects = new HashSet<>();
    for (Child child : request.listed()) {
      objects.add(child.key());
      child.reads().map(ObjectRef::key).forEach(objects::add);
    }
    objects.addAll(kept);
    register(
        request.target().uid(),
        new OwnerName(ref.apiVersion(), ref.kind(), ref.namespace(), ref.name()),
        request.labels().set(),
        objects);
  }

  synchronized boolean isListed(String owner, ObjectRef object) {
    return interested.getOrDefault(object.key(), Set.of()).contains(owner);
  }

  private synchronized void register(
      String uid, OwnerName owner, String set, Set<Fingerprint> objects) {
    Interest last = interests.get(uid);
    Interest interest = new Interest(owner, new HashMap<>(last == null ? Map.of() : last.sets()));
    interest.sets().put(set, objects);
    forget(uid);
    interests.put(uid, interest);
    interest
        .objects()
        .forEach(object -> interested.computeIfAbsent(object, unused -> new HashSet<>(2)).add(uid));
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
    // An unlisted child that a cache shows late is still to be pruned.
    Map<String, OwnerName> owners =
        interestedIn(Names.of(object).key(), before == null ? controller : "");
    if (after != null && !owners.isEmpty()) {
      if (before != null && !filter.isMeaningful(before, after)) {
        return Set.of();
      }
      if (writer.wrote(before, after)) {
        owners.remove(controller);
      }
    }
    return Set.copyOf(owners.values());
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

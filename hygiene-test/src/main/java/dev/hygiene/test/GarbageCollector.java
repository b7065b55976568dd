package dev.hygiene.test;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.internal.Deletions;
import dev.hygiene.test.internal.Rest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Stands in for the garbage collector, and for the controllers that release Kubernetes' own
 * finalizers. Without them a deleted Job or volume claim would never go.
 *
 * <p>For example, the user deletes a resource that owns a Deployment and a ClusterRole. The
 * Deployment is collected. The ClusterRole stays, as in a real cluster, because a cluster-scoped
 * object cannot have an owner in a namespace.
 */
final class GarbageCollector {
  private static final Set<String> RELEASED_AT_ONCE =
      Set.of("kubernetes.io/pvc-protection", "kubernetes.io/pv-protection");

  private final Rest rest;
  private final Journal journal;

  /** The namespace of each object that is gone or waits for its dependents to go, by its uid. */
  private final Map<String, String> goneOwners = new HashMap<>();

  private final Set<String> collectedUids = new HashSet<>();
  private int revisionsHandled;
  private boolean running;

  GarbageCollector(Rest rest, Journal journal) {
    this.rest = rest;
    this.journal = journal;
  }

  void start() {
    running = true;
  }

  /**
   * Takes the next step for each object. Every request names the version that it was decided for,
   * and its reply is ignored: if the object has changed, that revision leads to another call.
   */
  void collect() {
    if (!running) {
      return;
    }
    List<Revision> revisions = journal.since(revisionsHandled);
    revisionsHandled += revisions.size();
    for (Revision revision : revisions) {
      if (revision.after() == null
          || Deletions.finalizersOf(revision.object()).contains(Deletions.FOREGROUND)) {
        goneOwners.put(revision.uid(), revision.address().namespace());
      }
    }
    if (!revisions.isEmpty()) {
      Map<Address.Target, Map<String, Object>> objects = journal.objects();
      objects.forEach(
          (target, object) -> {
            if (Deletions.isBeingDeleted(object)) {
              releaseFinalizers(target, object, objects);
            } else if (hasLostAllOwners(target.address(), object)) {
              delete(target, object);
            }
          });
    }
  }

  /** Whether the object of this revision was deleted because its owners were. */
  boolean collected(Revision revision) {
    return collectedUids.contains(revision.uid());
  }

  private boolean hasLostAllOwners(Address address, Map<String, Object> object) {
    List<String> owners = Revision.ownerUidsOf(object);
    return !owners.isEmpty()
        && owners.stream()
            .map(goneOwners::get)
            .allMatch(
                namespace ->
                    namespace != null && (namespace.isEmpty() || !address.namespace().isEmpty()));
  }

  private void delete(Address.Target target, Map<String, Object> object) {
    collectedUids.add(Revision.uidOf(object));
    Object options = Map.of("propagationPolicy", "Background", "preconditions", versionOf(object));
    rest.reply("DELETE", target.path(), "application/json", Json.write(options));
  }

  private void releaseFinalizers(
      Address.Target target,
      Map<String, Object> object,
      Map<Address.Target, Map<String, Object>> objects) {
    String uid = Revision.uidOf(object);
    Map<Address.Target, Map<String, Object>> dependents = new HashMap<>(objects);
    dependents.values().removeIf(other -> !Revision.ownerUidsOf(other).contains(uid));
    List<Object> finalizers = new ArrayList<>(Deletions.finalizersOf(object));
    if (finalizers.contains(Deletions.ORPHAN)) {
      dependents.forEach(
          (dependent, stored) ->
              setMetadata(
                  dependent,
                  stored,
                  "ownerReferences",
                  Trees.list(Trees.get(stored, "metadata", "ownerReferences")).stream()
                      .filter(owner -> !uid.equals(Trees.get(owner, "uid")))
                      .toList()));
    }
    boolean awaitsDependents =
        finalizers.contains(Deletions.ORPHAN)
            ? !dependents.isEmpty()
            : dependents.entrySet().stream()
                .anyMatch(other -> hasLostAllOwners(other.getKey().address(), other.getValue()));
    finalizers.removeAll(RELEASED_AT_ONCE);
    if (!awaitsDependents) {
      finalizers.removeAll(Set.of(Deletions.ORPHAN, Deletions.FOREGROUND));
    }
    if (!finalizers.equals(Deletions.finalizersOf(object))) {
      setMetadata(target, object, "finalizers", finalizers);
    }
  }

  private void setMetadata(
      Address.Target target, Map<String, Object> object, String field, Collection<?> value) {
    Map<String, Object> metadata = new HashMap<>(versionOf(object));
    metadata.put(field, value);
    rest.reply(
        "PATCH",
        target.path() + "?fieldManager=" + ReadinessSimulator.FIELD_MANAGER,
        "application/merge-patch+json",
        Json.write(Map.of("metadata", metadata)));
  }

  private static Map<String, Object> versionOf(Map<String, Object> object) {
    return Map.of("resourceVersion", String.valueOf(Revision.versionOf(object)));
  }
}

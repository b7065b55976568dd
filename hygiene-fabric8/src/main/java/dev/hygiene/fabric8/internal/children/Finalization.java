package dev.hygiene.fabric8.internal.children;

import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.stored.Marks;
import dev.hygiene.fabric8.internal.children.KnownChildren.Member;
import dev.hygiene.fabric8.internal.send.DataGuard;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Comparator;
import java.util.List;

/**
 * Runs the finalizers of an owner that is being deleted. It removes the owner's records in outside
 * systems, and deletes the children that have no owner reference because they are cluster-scoped or
 * in another namespace.
 */
record Finalization(
    ChildrenRequest request, OwnerRecords records, Listings listings, ExternalCalls external) {
  void run(Failures failures) {
    failures.attempt(external::removeAll);
    if (records.hasFinalizer(records.childrensFinalizer())) {
      failures.attempt(() -> deleteChildren(failures));
    }
    external.errors().forEach(failures::add);
  }

  /** Removes the finalizer at the end, unless anything has failed. */
  private void deleteChildren(Failures failures) {
    records.load(Lookup.Need.FRESH);
    HasMetadata owner = records.owner();
    if (owner == null
        || !owner.isMarkedForDeletion()
        || !records.hasFinalizer(records.childrensFinalizer())) {
      return;
    }
    List<Marks> found = new Search(request, records, listings, failures::add).runForDeletion();
    // With --cascade=orphan, the garbage collector removes its "orphan" finalizer as soon as it has
    // orphaned the other children. After that, only those children show how the owner was deleted.
    boolean orphaning =
        owner.hasFinalizer("orphan") || found.stream().anyMatch(request.labels()::isOrphaned);
    DataGuard data = new DataGuard(request.wiring());
    request.known().members.values().stream()
        .filter(Member::byFinalizer)
        .sorted(Comparator.comparing(Member::ref, KindRules.ORDER_OF_DELETION))
        .forEach(member -> failures.attempt(() -> remove(member, orphaning, data)));
    if (failures.isEmpty()) {
      records.removeFinalizer(records.childrensFinalizer());
    }
  }

  private void remove(Member member, boolean orphaning, DataGuard data) {
    request
        .find(member.ref(), Lookup.Need.FRESH)
        .ifPresent(
            child -> {
              boolean spare =
                  orphaning
                      || DataGuard.ofKind(
                              request.wiring().settings(), member.ref().apiKind(), child)
                          != null
                      || data.ofDependents(child) != null;
              request
                  .writer()
                  .remove(
                      child,
                      "its owner is being deleted",
                      request.labels().in(member.set()),
                      spare);
            });
  }
}

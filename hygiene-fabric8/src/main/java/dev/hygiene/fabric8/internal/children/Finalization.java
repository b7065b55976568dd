package dev.hygiene.fabric8.internal.children;

import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.stored.Marks;
import dev.hygiene.fabric8.internal.children.KnownChildren.Member;
import dev.hygiene.fabric8.internal.send.DataGuard;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Comparator;
import java.util.List;

/** Deletes, for an owner that is being deleted, the children that no garbage collector will. */
record Finalization(ChildrenRequest request, OwnerRecords records, Listings listings) {
  /** Removes the finalizer once all are dealt with. */
  void run(Failures failures) {
    records.load(Lookup.Need.FRESH);
    HasMetadata owner = records.owner();
    if (owner == null || !owner.isMarkedForDeletion() || !records.hasFinalizer()) {
      return;
    }
    List<Marks> found = new Search(request, records, listings, failures::add).runForDeletion();
    // The garbage collector drops its own finalizer as soon as it has orphaned the other children.
    boolean orphaning =
        owner.hasFinalizer("orphan") || found.stream().anyMatch(request.labels()::isOrphaned);
    DataGuard data = new DataGuard(request.wiring());
    request.known().members.values().stream()
        .filter(Member::byFinalizer)
        .sorted(Comparator.comparing(Member::ref, KindRules.ORDER_OF_DELETION))
        .forEach(member -> failures.attempt(() -> remove(member, orphaning, data)));
    if (failures.isEmpty()) {
      records.removeFinalizer();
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

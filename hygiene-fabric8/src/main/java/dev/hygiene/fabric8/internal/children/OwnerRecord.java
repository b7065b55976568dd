package dev.hygiene.fabric8.internal.children;

import dev.hygiene.core.internal.children.KindsRecord;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.plan.MetadataEdit;
import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.fabric8.internal.cache.Caches;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.write.Wiring;
import dev.hygiene.fabric8.internal.write.Writer;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Optional;
import java.util.Set;

/** Keeps the {@link KindsRecord} on the owner of one pass. */
record OwnerRecord(Wiring wiring, Writer writer, Household household) {
  /** The owner as it is stored; empty if it is gone or going. */
  Optional<HasMetadata> owner() {
    Optional<HasMetadata> owner = look(Lookup.Need.NEWEST);
    if (owner.isPresent() && mayBeOld(owner.get())) {
      owner = look(Lookup.Need.FRESH);
      household.family().recordRead = true;
    }
    return owner;
  }

  /** Whether the owner has no newer spec than the copy from which the list was made. */
  boolean isOwnerCurrent() {
    Long generation = household.owner().getMetadata().getGeneration();
    return look(Lookup.Need.FRESH)
        .filter(live -> generation == null || generation.equals(live.getMetadata().getGeneration()))
        .isPresent();
  }

  Set<ApiKind> kindsIn(HasMetadata owner) {
    return KindsRecord.parse(
        Models.annotation(owner, KindsRecord.keyOf(wiring.settings().options().manager())));
  }

  /**
   * The owner with the listed kinds in its record, and without these; empty if it is gone or going.
   */
  Optional<HasMetadata> update(HasMetadata owner, Set<ApiKind> dropped) {
    return dropped.isEmpty() && kindsIn(owner).containsAll(household.kinds())
        ? Optional.of(owner)
        : writer
            .edit(
                new MetadataEdit.ChildKinds(household.target(), household.kinds(), dropped), owner)
            .filter(live -> !live.isMarkedForDeletion());
  }

  /** Whether the copy may be from before an earlier process wrote the record. */
  private boolean mayBeOld(HasMetadata owner) {
    Set<ApiKind> recorded = kindsIn(owner);
    Caches caches = wiring.caches();
    return household.listed().isEmpty()
        ? !household.family().recordRead
        : household.kinds().stream()
            .anyMatch(
                kind ->
                    !recorded.contains(kind)
                        && (!caches.watch(kind)
                            || !caches.ownedBy(kind, household.target().uid()).isEmpty()));
  }

  private Optional<HasMetadata> look(Lookup.Need need) {
    return writer.latest(household.owner(), need).filter(live -> !live.isMarkedForDeletion());
  }
}

package dev.hygiene.core.internal.plan;

import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.OwnedPart;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.merge.SharedConditions;
import dev.hygiene.core.internal.stored.ConditionTypes;
import dev.hygiene.core.internal.stored.OwnerRecord;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tells our conditions from those of other controllers. In a list that is keyed by type,
 * managedFields say whose each is. An atomic list belongs as a whole to whoever wrote it last, so
 * more is needed.
 *
 * <p>For example, another controller adds {@code Synced}, and so owns the list. Then the author
 * passes only {@code Ready}. Our apply must send {@code Synced} too, and makes us the only owner.
 * After a restart of the operator, {@code Synced} would look like a condition of ours that the
 * author has dropped. And once that controller has written again, {@code Ready} would look like one
 * of its own, and could not be dropped. So both types are noted in an annotation before that apply.
 * An object whose conditions are all ours gets no annotation.
 *
 * @param stored the conditions of the live list
 * @param owners those of the live list
 * @param recorded the types in the annotation
 */
record ConditionWriters(
    String manager,
    Copy live,
    List<Object> stored,
    Owners owners,
    Memory.LastStatus last,
    ConditionTypes recorded) {
  static ConditionWriters of(
      String manager, Copy live, List<Object> stored, Owners owners, Memory.LastStatus last) {
    Object annotation =
        Trees.get(live.metadata(), "annotations", OwnerRecord.ofConditions(manager).key());
    return new ConditionWriters(
        manager, live, stored, owners, last, ConditionTypes.parse(annotation));
  }

  /**
   * Whether a condition of an atomic list is ours, or is one that the author has carried over in
   * the last call.
   */
  boolean mayBeOurs(String type) {
    return !owners.hasOwnedChildren()
        && (last.conditions().contains(type)
            || isRecordedAsOurs(type)
            || (!recorded.theirs().contains(type)
                && !last.others().contains(type)
                && (last.passed().contains(type)
                    || (owners.ours() != null && owners.others().isEmpty()))));
  }

  private boolean isRecordedAsOurs(String type) {
    return recorded.ours().contains(type)
        || stored.stream()
            .filter(condition -> SharedConditions.typeOf(condition).equals(type))
            .anyMatch(recorded::wasDropped);
  }

  /** Those of the stored conditions that an apply of ours must repeat, or they would go. */
  List<Object> ours() {
    return owners.hasOwnedChildren()
        ? Trees.list(OwnedPart.of(stored, owners))
        : stored.stream()
            .filter(condition -> mayBeOurs(SharedConditions.typeOf(condition)))
            .toList();
  }

  /**
   * The types that are other controllers' once the merged list is stored.
   *
   * @param left the types in it that the author has left out
   */
  Set<String> othersAfter(Set<String> left, List<Object> merged, Set<String> ours) {
    return SharedConditions.typesOf(merged).stream()
        .filter(type -> !ours.contains(type))
        .filter(
            type ->
                recorded.theirs().contains(type)
                    || last.others().contains(type)
                    || (left.contains(type) && !mayBeOurs(type)))
        .collect(Collectors.toUnmodifiableSet());
  }

  /**
   * The patch that brings the annotation up to date before a list is written; null if it is, or if
   * someone else writes it.
   *
   * @param next what is known once the list is stored
   * @param written the conditions in that list
   */
  @Nullable Patch toRecord(Memory.LastStatus next, List<Object> written) {
    Set<String> types = SharedConditions.typesOf(written);
    boolean shared =
        !recorded.isEmpty()
            || !next.others().isEmpty()
            || (!owners.others().isEmpty() && !next.conditions().containsAll(types));
    if (!shared || owners.hasOwnedChildren()) {
      return null;
    }
    Predicate<String> isOurs = type -> next.conditions().contains(type) || isRecordedAsOurs(type);
    ConditionTypes updated =
        new ConditionTypes(
            types.stream().filter(isOurs).collect(toSet()),
            next.others(),
            stored.stream()
                .filter(condition -> !types.contains(SharedConditions.typeOf(condition)))
                .filter(condition -> isOurs.test(SharedConditions.typeOf(condition)))
                .map(ConditionTypes::digest)
                .collect(toSet()));
    OwnerRecord record = OwnerRecord.ofConditions(manager);
    if (recorded.covers(updated) || record.otherWriter(live, manager) != null) {
      return null;
    }
    String value = updated.format();
    return new Patch(
        Patch.Type.MERGE,
        "",
        Map.of("metadata", Map.of("annotations", Collections.singletonMap(record.key(), value))),
        true);
  }

  @Override
  public String toString() {
    return "ConditionWriters";
  }
}

package dev.hygiene.core.internal.plan;

import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.OwnedPart;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.merge.SharedConditions;
import dev.hygiene.core.internal.stored.OwnerRecord;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
 * author has dropped. So its type is noted in an annotation before that apply. An object whose
 * conditions are all ours gets no annotation.
 *
 * @param owners those of the live list
 * @param recorded the types in the annotation
 */
record ConditionWriters(
    String manager, Copy live, Owners owners, Memory.LastStatus last, Set<String> recorded) {
  static ConditionWriters of(String manager, Copy live, Owners owners, Memory.LastStatus last) {
    Object annotation =
        Trees.get(live.metadata(), "annotations", OwnerRecord.ofOthersConditions(manager).key());
    return new ConditionWriters(
        manager,
        live,
        owners,
        last,
        OwnerRecord.parse(annotation).stream().map(OwnerRecord::decode).collect(toSet()));
  }

  /**
   * Whether a condition of an atomic list is ours, or is one that the author has carried over in
   * the last call.
   */
  boolean mayBeOurs(String type) {
    return !owners.hasOwnedChildren()
        && (last.conditions().contains(type)
            || (!recorded.contains(type)
                && !last.others().contains(type)
                && (last.passed().contains(type)
                    || (owners.ours() != null && owners.others().isEmpty()))));
  }

  /** Those of the stored conditions that an apply of ours must repeat, or they would go. */
  List<Object> oursAmong(List<Object> stored) {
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
                recorded.contains(type)
                    || last.others().contains(type)
                    || (left.contains(type) && !mayBeOurs(type)))
        .collect(Collectors.toUnmodifiableSet());
  }

  /**
   * The patch that stores these types in the annotation; null if it has them, or if someone else
   * writes it.
   */
  @Nullable Patch toRecord(Set<String> others) {
    OwnerRecord record = OwnerRecord.ofOthersConditions(manager);
    if (others.equals(recorded) || record.otherWriter(live, manager) != null) {
      return null;
    }
    String value = OwnerRecord.format(others.stream().map(OwnerRecord::encode).collect(toSet()));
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

package dev.hygiene.core.internal.merge;

import dev.hygiene.core.internal.fields.Item;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.fields.Pairing;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Merges the author's conditions with those of other controllers, by type.
 *
 * <p>Authors copy the whole list from the object that they reconciled, which may be out of date
 * when we write. So this is a three-way merge. If the author has left a condition as it was in that
 * copy, the live one wins, whether someone has added, changed or removed it since. For example:
 *
 * <pre>
 * seen    Ready=False  Synced=False
 * wanted  Ready=True   Synced=False
 * live    Ready=False  Synced=True
 * result  Ready=True   Synced=True
 * </pre>
 *
 * <p>An author need not copy the list at all. A condition that the author leaves out is removed
 * only if it is the author's own.
 *
 * @param seen the conditions in the author's copy
 * @param ourTypes the types that the author is known to write. For these the author's condition
 *     always wins, even if it equals the one in the copy
 */
public record SharedConditions(List<Object> seen, Set<String> ourTypes) {
  /** Where a status has its conditions. */
  public static final Path PATH = Path.of("status", "conditions");

  private static final String TRANSITION_TIME = "lastTransitionTime";

  /** The conditions of an object's tree. */
  public static List<Object> in(Map<String, Object> object) {
    return Trees.list(PATH.valueIn(object));
  }

  /**
   * The body with these conditions, sharing its other parts. A body with no conditions does not
   * gain an empty list.
   */
  public static Map<String, Object> with(Map<String, Object> body, List<Object> conditions) {
    if (conditions.equals(in(body))) {
      return body;
    }
    Map<String, Object> status = new LinkedHashMap<>(Trees.map(PATH.parent().valueIn(body)));
    status.put(PATH.name(), conditions);
    return Map.of(PATH.parent().name(), status);
  }

  /**
   * Works out which types are the author's: those known already, and those in which the wanted list
   * differs from the author's copy.
   *
   * @param known the types that earlier calls showed to be the author's
   * @param mayDrop whether leaving out a condition of any other type means that it is to go
   */
  public static SharedConditions of(
      List<Object> wanted,
      List<Object> seen,
      List<Object> stored,
      Set<String> known,
      Predicate<String> mayDrop) {
    Map<String, Object> wantedByType = byType(wanted);
    Map<String, Object> seenByType = byType(seen);
    Set<String> ours = new HashSet<>(byType(stored).keySet());
    ours.retainAll(known);
    for (String type : Trees.keys(wantedByType, seenByType)) {
      Object condition = wantedByType.get(type);
      if (known.contains(type)
          || (condition == null ? mayDrop.test(type) : !same(condition, seenByType.get(type)))) {
        ours.add(type);
      }
    }
    return new SharedConditions(seen, Set.copyOf(ours));
  }

  /**
   * The conditions to apply.
   *
   * @param owners the owners of the live list
   */
  public List<Object> merge(List<Object> wanted, List<Object> stored, Owners owners) {
    Map<String, Object> wantedByType = byType(wanted);
    if (owners.hasOwnedChildren()) {
      // The server merges a keyed list, so we send only our own conditions.
      Set<String> ours = new HashSet<>(ourTypes);
      for (Item item : Pairing.of(List.of(), stored, owners)) {
        if (item.isOurs()) {
          ours.add(typeOf(item.live()));
        }
      }
      wantedByType.keySet().retainAll(ours);
    } else if (same(seen, stored) && leftToOthers(wanted, stored).isEmpty()) {
      return wanted;
    }
    Map<String, Object> seenByType = byType(seen);
    Map<String, Object> storedByType = byType(stored);
    List<Object> merged = new ArrayList<>();
    for (String type :
        owners.hasOwnedChildren()
            ? wantedByType.keySet()
            : Trees.keys(storedByType, wantedByType)) {
      Object condition =
          owners.hasOwnedChildren() || ourTypes.contains(type)
              ? withLiveTransitionTime(
                  wantedByType.get(type), seenByType.get(type), storedByType.get(type))
              : storedByType.get(type);
      if (condition != null) {
        merged.add(condition);
      }
    }
    return merged;
  }

  /** The types of the stored conditions that stay although the author has left them out. */
  public Set<String> leftToOthers(List<Object> wanted, List<Object> stored) {
    Set<String> types = typesOf(stored);
    types.removeAll(typesOf(wanted));
    types.removeAll(ourTypes);
    return types;
  }

  /**
   * The conditions with these added or replaced. Each keeps its position, and its transition time
   * unless its status changes.
   */
  public static List<Object> updated(
      List<Object> conditions, List<Object> updates, List<Object> stored) {
    Map<String, Object> all = byType(conditions);
    Map<String, Object> storedByType = byType(stored);
    byType(updates)
        .forEach(
            (type, update) ->
                all.put(type, withLiveTransitionTime(update, null, storedByType.get(type))));
    return List.copyOf(all.values());
  }

  public static Set<String> typesOf(List<Object> conditions) {
    return conditions.stream()
        .map(SharedConditions::typeOf)
        .collect(Collectors.toCollection(HashSet::new));
  }

  /**
   * Keeps the live transition time if live already has the wanted status. An author with an
   * outdated copy would otherwise report the same transition again, with a later time.
   */
  private static @Nullable Object withLiveTransitionTime(
      @Nullable Object wanted, @Nullable Object seen, @Nullable Object stored) {
    Object since = Trees.get(stored, TRANSITION_TIME);
    if (since == null
        || Trees.get(wanted, TRANSITION_TIME) == null
        || same(seen, stored)
        || !Objects.equals(Trees.get(wanted, "status"), Trees.get(stored, "status"))) {
      return wanted;
    }
    Map<String, Object> dated = new LinkedHashMap<>(Trees.map(wanted));
    dated.put(TRANSITION_TIME, since);
    return dated;
  }

  private static Map<String, Object> byType(List<Object> conditions) {
    Map<String, Object> byType = new LinkedHashMap<>();
    Map<String, Integer> counts = new HashMap<>();
    for (Object condition : conditions) {
      // An atomic list may repeat a type.
      int count = counts.merge(typeOf(condition), 1, Integer::sum);
      byType.put(typeOf(condition) + (count == 1 ? "" : "\n" + count), condition);
    }
    return byType;
  }

  public static String typeOf(@Nullable Object condition) {
    return String.valueOf(Trees.get(condition, "type"));
  }

  /** Equality of trees, in which an Integer and a Long of one value are equal. */
  static boolean same(@Nullable Object first, @Nullable Object second) {
    return Objects.equals(first, second)
        || Fingerprint.ofTree(first).equals(Fingerprint.ofTree(second));
  }

  @Override
  public String toString() {
    return "SharedConditions";
  }
}

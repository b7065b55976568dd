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
import org.jspecify.annotations.Nullable;

/**
 * Keeps a status write off other controllers' conditions. Authors carry those over from the copy
 * that they reconciled, which may be stale by the time we write. So it is a three-way merge by
 * type: where the author's list agrees with that copy, the stored condition wins, whether someone
 * has added, changed or removed it since.
 *
 * @param seen the conditions of the author's copy
 * @param ourTypes types that the author is known to write, for which agreeing with an old copy is a
 *     wish like any other
 */
public record SharedConditions(List<Object> seen, Set<String> ourTypes) {
  /** Where a status has its conditions. */
  public static final Path PATH = Path.of("status", "conditions");

  private static final String SINCE = "lastTransitionTime";

  /** The conditions of an object's tree. */
  public static List<Object> in(Map<String, Object> object) {
    return Trees.list(PATH.valueIn(object));
  }

  /** The body with these conditions, sharing its other parts. An empty list is not made up. */
  public static Map<String, Object> with(Map<String, Object> body, List<Object> conditions) {
    if (conditions.equals(in(body))) {
      return body;
    }
    Map<String, Object> status = new LinkedHashMap<>(Trees.map(PATH.parent().valueIn(body)));
    status.put(PATH.name(), conditions);
    return Map.of(PATH.parent().name(), status);
  }

  /**
   * Learns from what the author wants. A type is the author's once its list and its copy disagree.
   *
   * @param known the types that earlier calls showed to be the author's
   */
  public static SharedConditions of(
      List<Object> wanted, List<Object> seen, List<Object> stored, Set<String> known) {
    Map<String, Object> wantedByType = byType(wanted);
    Map<String, Object> seenByType = byType(seen);
    Set<String> ours = new HashSet<>(byType(stored).keySet());
    ours.retainAll(known);
    for (String type : Trees.keys(wantedByType, seenByType)) {
      if (known.contains(type) || !same(wantedByType.get(type), seenByType.get(type))) {
        ours.add(type);
      }
    }
    return new SharedConditions(seen, Set.copyOf(ours));
  }

  /**
   * The conditions to apply.
   *
   * @param owners those of the stored list
   */
  public List<Object> merge(List<Object> wanted, List<Object> stored, Owners owners) {
    Map<String, Object> wantedByType = byType(wanted);
    if (owners.granular()) {
      // In a keyed list, leaving a condition out is what leaves it to its owner.
      Set<String> ours = new HashSet<>(ourTypes);
      for (Item item : Pairing.of(List.of(), stored, owners)) {
        if (item.isOurs()) {
          ours.add(typeOf(item.live()));
        }
      }
      wantedByType.keySet().retainAll(ours);
    } else if (same(seen, stored)) {
      return wanted;
    }
    Map<String, Object> seenByType = byType(seen);
    Map<String, Object> storedByType = byType(stored);
    List<Object> merged = new ArrayList<>();
    for (String type :
        owners.granular() ? wantedByType.keySet() : Trees.keys(storedByType, wantedByType)) {
      Object condition =
          owners.granular() || ourTypes.contains(type)
              ? dated(wantedByType.get(type), seenByType.get(type), storedByType.get(type))
              : storedByType.get(type);
      if (condition != null) {
        merged.add(condition);
      }
    }
    return merged;
  }

  /** An author whose copy lacks the last transition takes it for one that happens now. */
  private static @Nullable Object dated(
      @Nullable Object wanted, @Nullable Object seen, @Nullable Object stored) {
    Object since = Trees.get(stored, SINCE);
    if (since == null
        || Trees.get(wanted, SINCE) == null
        || same(seen, stored)
        || !Objects.equals(Trees.get(wanted, "status"), Trees.get(stored, "status"))) {
      return wanted;
    }
    Map<String, Object> dated = new LinkedHashMap<>(Trees.map(wanted));
    dated.put(SINCE, since);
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

  private static String typeOf(@Nullable Object condition) {
    return String.valueOf(Trees.get(condition, "type"));
  }

  static boolean same(@Nullable Object first, @Nullable Object second) {
    return Objects.equals(first, second)
        || Fingerprint.ofTree(first).equals(Fingerprint.ofTree(second));
  }

  @Override
  public String toString() {
    return "SharedConditions";
  }
}

package dev.hygiene.core.internal.merge;

import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.compare.Node;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Puts lists whose order the author has declared unimportant into their live order.
 *
 * <p>For example, live has the variables {@code [A, B]} and desired has {@code [B, C, A]}. We send
 * {@code [A, C, B]}: items that exist take their live order, and new ones keep their positions.
 * Desired's order is kept if reordering would change the meaning of a reference such as {@code
 * $(A)}.
 */
public final class ListOrder {
  /** How one environment variable refers to an earlier one. */
  private static final Pattern REFERENCE = Pattern.compile("\\$\\(([^()]++)\\)");

  private ListOrder() {}

  /** Edits the desired side in place. */
  public static void keep(List<Path> patterns, DesiredAndLive pair) {
    // Outer lists come first, so that an inner list is compared with that of the matching live
    // item.
    PatternWalk.edit(
        bySize(patterns, 1),
        pair,
        list -> Trees.isList(list.desired()) ? inLiveOrder(list) : list.desired());
  }

  /**
   * A tree for fingerprints, never to be sent. It is equal for any two trees that differ only in
   * the order of these lists.
   */
  public static Map<String, Object> sorted(
      List<Path> patterns, Map<String, Object> tree, Canonical canonical) {
    var pair =
        new DesiredAndLive(Trees.copyMap(tree), tree, Shape.UNKNOWN, Owners.NOBODY, canonical);
    PatternWalk.edit(
        bySize(patterns, -1),
        pair,
        list -> {
          List<Object> items = new ArrayList<>(list.desiredItems());
          items.sort(Comparator.comparingLong(item -> Fingerprint.ofTree(item).high()));
          return items.isEmpty()
              ? list.desired()
              : List.of(items, List.copyOf(references(list.desiredItems())));
        });
    return pair.desired();
  }

  private static List<Object> inLiveOrder(Node list) {
    List<Object> wanted = list.desiredItems();
    int[] stored =
        list.owners().hasOwnedChildren()
            ? list.items().stream()
                .limit(wanted.size())
                .mapToInt(node -> node.item().liveIndex())
                .toArray()
            : ItemDigests.match(
                ItemDigests.of(list, wanted, list.shape(), false),
                ItemDigests.of(list, list.live(), list.shape(), false),
                true);
    List<Integer> places =
        IntStream.range(0, stored.length).filter(i -> stored[i] >= 0).boxed().toList();
    Iterator<Integer> next =
        places.stream().sorted(Comparator.comparingInt(i -> stored[i])).iterator();
    List<Object> arranged = new ArrayList<>(wanted);
    places.forEach(place -> arranged.set(place, wanted.get(next.next())));
    return references(arranged).equals(references(wanted)) ? arranged : wanted;
  }

  /**
   * The references from items to earlier items. Kubernetes does not expand a reference to a later
   * variable.
   */
  private static Set<String> references(List<Object> items) {
    Set<String> earlier = new HashSet<>();
    Set<String> references = new TreeSet<>();
    for (Object item : items) {
      String name = String.valueOf(Trees.get(item, "name"));
      REFERENCE
          .matcher(Json.write(item))
          .results()
          .filter(reference -> earlier.contains(reference.group(1)))
          .forEach(reference -> references.add(name + reference.group()));
      earlier.add(name);
    }
    return references;
  }

  private static List<Path> bySize(List<Path> patterns, int direction) {
    return patterns.stream()
        .sorted(Comparator.comparingInt(pattern -> direction * pattern.size()))
        .toList();
  }
}

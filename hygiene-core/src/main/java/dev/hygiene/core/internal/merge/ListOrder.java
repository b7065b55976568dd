package dev.hygiene.core.internal.merge;

import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.fields.Item;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.fields.Pairing;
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

/** Gives lists whose order does not matter the order that they are stored in. */
public final class ListOrder {
  /** How one environment variable refers to an earlier one. */
  private static final Pattern REFERENCE = Pattern.compile("\\$\\(([^()]++)\\)");

  private ListOrder() {}

  /** Edits the desired side in place. */
  public static void keep(List<Path> patterns, DesiredAndLive pair) {
    // An outer list comes first, so that inner ones are paired with their own stored form.
    PatternWalk.edit(
        bySize(patterns, 1),
        pair,
        site -> Trees.isList(site.wanted()) ? asStored(site, pair.canonical()) : site.wanted());
  }

  /**
   * A copy that is the same for any two trees that differ only in an order that does not matter.
   */
  public static Map<String, Object> sorted(
      List<Path> patterns, Map<String, Object> tree, Canonical canonical) {
    var pair =
        new DesiredAndLive(Trees.copyMap(tree), tree, Shape.UNKNOWN, Owners.NOBODY, canonical);
    PatternWalk.edit(
        bySize(patterns, -1),
        pair,
        site -> {
          List<Object> items = new ArrayList<>(Trees.list(site.wanted()));
          items.sort(Comparator.comparingLong(item -> Fingerprint.ofTree(item).high()));
          return items.isEmpty()
              ? site.wanted()
              : List.of(items, List.copyOf(references(Trees.list(site.wanted()))));
        });
    return pair.desired();
  }

  private static List<Object> asStored(PatternWalk.Site site, Canonical canonical) {
    List<Object> wanted = Trees.list(site.wanted());
    int[] stored =
        site.owners().granular()
            ? Pairing.of(
                    wanted,
                    Trees.list(site.live()),
                    site.owners(),
                    canonical.keyDefaults(site.shape().item()))
                .stream()
                .limit(wanted.size())
                .mapToInt(Item::liveIndex)
                .toArray()
            : Leaves.match(
                Leaves.of(site.path(), wanted, site.shape(), canonical, false),
                Leaves.of(site.path(), site.live(), site.shape(), canonical, false),
                true);
    List<Integer> places =
        IntStream.range(0, stored.length).filter(i -> stored[i] >= 0).boxed().toList();
    Iterator<Integer> next =
        places.stream().sorted(Comparator.comparingInt(i -> stored[i])).iterator();
    List<Object> arranged = new ArrayList<>(wanted);
    places.forEach(place -> arranged.set(place, wanted.get(next.next())));
    return references(arranged).equals(references(wanted)) ? arranged : wanted;
  }

  /** Which items refer to which earlier ones. A reference to a later one stays plain text. */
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

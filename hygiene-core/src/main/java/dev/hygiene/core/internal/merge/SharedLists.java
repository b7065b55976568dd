package dev.hygiene.core.internal.merge;

import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.compare.Node;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.stored.Encoding;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts our items into atomic lists that others add to as well. The server knows only who wrote such
 * a list last, so an annotation records which items are ours.
 */
public final class SharedLists implements PatternWalk.Edit {
  /** How the keys of the records start. */
  public static final String KEY = "hygiene.dev/shared-items-";

  private static final String FORMAT = "v1:";

  private static final int REVISIONS = 10;

  private final DesiredAndLive pair;
  private final Path annotation;
  private final boolean knowsDefaults;
  private final @Nullable Path held;
  private final Map<String, Object> before;
  private final Map<String, Object> after = new TreeMap<>();
  private final List<Path> changed = new ArrayList<>();

  private SharedLists(
      DesiredAndLive pair, String manager, boolean knowsDefaults, @Nullable Path held) {
    this.pair = pair;
    this.annotation = annotationOf(manager);
    this.knowsDefaults = knowsDefaults;
    this.held = held;
    this.before = read(annotation.valueIn(pair.live()));
  }

  /**
   * Edits the desired side in place, and gives it the annotation.
   *
   * @param knowsDefaults whether the shape tells all that the server adds to an item
   * @param held the pod template, if a pause keeps it as it is stored
   * @return the lists that change
   */
  public static List<Path> merge(
      List<Path> patterns,
      DesiredAndLive pair,
      String manager,
      boolean knowsDefaults,
      @Nullable Path held) {
    if (patterns.isEmpty()) {
      return List.of();
    }
    SharedLists lists = new SharedLists(pair, manager, knowsDefaults, held);
    PatternWalk.edit(patterns, pair, lists);
    // A container that desired has dropped is still there, and may be wanted again.
    lists.before.keySet().stream()
        .filter(lists::isHeld)
        .forEach(place -> lists.after.putIfAbsent(place, lists.before.get(place)));
    lists.after.values().removeIf(items -> Trees.list(items).isEmpty());
    if (!lists.after.isEmpty()) {
      Trees.open(pair.desired(), "metadata", "annotations")
          .put(lists.annotation.name(), FORMAT + Json.write(lists.after));
    }
    return lists.changed;
  }

  /** Where a manager keeps its record. */
  public static Path annotationOf(String manager) {
    return Encoding.annotationOf(KEY, manager);
  }

  @Override
  public boolean entersNew() {
    return true;
  }

  @Override
  public @Nullable Object field(Node site) {
    String place = placeOf(site.path());
    if (after.containsKey(place)
        || !Trees.isList(site.desired() == null ? site.live() : site.desired())) {
      return site.desired();
    }
    List<String> earlier = Trees.list(before.get(place)).stream().map(String::valueOf).toList();
    if (site.owners().granular()) {
      after.put(place, earlier);
      return site.desired();
    }
    List<Set<String>> wanted = leaves(site, site.desired());
    List<Set<String>> stored = leaves(site, site.live());
    List<Object> merged = merged(site, wanted, stored, earlier);
    boolean changes = !leaves(site, merged).equals(stored);
    after.put(
        place,
        changes && isHeld(place)
            ? recordOfHeld(wanted, stored, earlier)
            : record(site, wanted, earlier));
    if (changes) {
      changed.add(site.path());
      return merged;
    }
    // A list that we own would be removed if the body lacked it.
    return PatternWalk.isInsideAtomic(site) || site.owners().ours() != null
        ? Trees.copy(site.live())
        : null;
  }

  /**
   * A rollback brings back an earlier template but not its record, so there earlier items stay
   * ours.
   */
  private static List<String> record(Node site, List<Set<String>> wanted, List<String> earlier) {
    List<String> now = wanted.stream().map(SharedLists::asRecorded).toList();
    return Stream.concat(
            now.stream(),
            earlier.stream()
                .filter(item -> !now.contains(item))
                .limit(
                    Stamps.TEMPLATES.stream().anyMatch(template -> template.covers(site.path()))
                        ? REVISIONS
                        : 0))
        .toList();
  }

  /** A list that is not written loses none of our items, and gains only those that are in it. */
  private static List<String> recordOfHeld(
      List<Set<String>> wanted, List<Set<String>> stored, List<String> earlier) {
    Stream<String> gained =
        wanted.stream()
            .filter(Set.copyOf(stored)::contains)
            .map(SharedLists::asRecorded)
            .filter(item -> !earlier.contains(item));
    return Stream.concat(earlier.stream(), gained).toList();
  }

  private static String asRecorded(Set<String> leaves) {
    return String.join(" ", leaves);
  }

  private boolean isHeld(String place) {
    return held != null && place.startsWith(placeOf(held) + ".");
  }

  /** The stored list, with desired's items in the places of our earlier ones. */
  private List<Object> merged(
      Node site, List<Set<String>> wanted, List<Set<String>> stored, List<String> record) {
    List<Object> live = Trees.list(site.live());
    List<Set<String>> recorded =
        record.stream()
            .<Set<String>>map(item -> new TreeSet<>(List.of(item.split(" ", -1))))
            .toList();
    int[] earlier = ItemDigests.match(recorded, stored, !knowsDefaults);
    int[] unchanged = ItemDigests.match(wanted, recorded, false);
    int[] equal = ItemDigests.match(wanted, stored, false);
    Set<Integer> ours = new HashSet<>();
    Arrays.stream(earlier).forEach(ours::add);
    List<Object> items = new ArrayList<>();
    for (int i = 0; i < wanted.size(); i++) {
      int position =
          unchanged[i] >= 0 && earlier[unchanged[i]] >= 0 ? earlier[unchanged[i]] : equal[i];
      ours.add(position);
      items.add(position < 0 ? Trees.list(site.desired()).get(i) : Trees.copy(live.get(position)));
    }
    Iterator<Object> next = items.iterator();
    List<Object> merged = new ArrayList<>();
    for (int i = 0; i < live.size(); i++) {
      if (!ours.contains(i)) {
        merged.add(Trees.copy(live.get(i)));
      } else if (next.hasNext()) {
        merged.add(next.next());
      }
    }
    next.forEachRemaining(merged::add);
    return merged;
  }

  private List<Set<String>> leaves(Node site, @Nullable Object list) {
    // The digests are stored, so they must not depend on whether a schema is at hand.
    Shape shape = knowsDefaults ? site.shape() : Shape.UNKNOWN;
    return ItemDigests.of(site, list, shape, true);
  }

  /** Names a list the same way before and after the server has told which lists have keys. */
  private String placeOf(Path path) {
    if (path.size() == 0) {
      return "";
    }
    Object item = path.name().isEmpty() ? Trees.get(path.valueIn(pair.desired()), "name") : null;
    return placeOf(path.parent())
        + (path.name().isEmpty() ? "[" + Objects.toString(item, "") + "]" : "." + path.name());
  }

  /** A record that cannot be read names no item, so none is removed. */
  private static Map<String, Object> read(@Nullable Object stored) {
    try {
      return stored instanceof String text && text.startsWith(FORMAT)
          ? Trees.map(Json.read(text.substring(FORMAT.length())))
          : Map.of();
    } catch (IllegalArgumentException malformed) {
      return Map.of();
    }
  }
}

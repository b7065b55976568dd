package dev.hygiene.core.internal.merge;

import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.compare.Node;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.stored.SharedItemsRecord;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Merges our items into atomic lists that other managers add to as well, such as tolerations.
 *
 * <p>An apply replaces an atomic list as a whole, and managedFields show only who wrote it last. So
 * a {@link SharedItemsRecord} on the object says which items are ours. For example, if live has
 * {@code [a, x, b]}, the record has {@code [a, b]} and desired has {@code [a, c]}, then we send
 * {@code [a, x, c]} and record {@code [a, c]}. Items are identified by their {@link ItemDigests}.
 */
public final class SharedLists implements PatternWalk.Edit {

  /** How many dropped items of a pod template's list stay in the record. */
  private static final int DROPPED_ITEMS_KEPT = 10;

  private final Map<String, Object> desired;
  private final boolean knowsDefaults;
  private final @Nullable Path heldTemplate;
  private final Map<String, List<Set<String>>> oldRecord;
  private final Map<String, List<Set<String>>> newRecord = new HashMap<>();
  private final List<Path> changed = new ArrayList<>();

  private SharedLists(
      DesiredAndLive pair, Path annotation, boolean knowsDefaults, @Nullable Path heldTemplate) {
    this.desired = pair.desired();
    this.knowsDefaults = knowsDefaults;
    this.heldTemplate = heldTemplate;
    this.oldRecord = SharedItemsRecord.parse(annotation.valueIn(pair.live()));
  }

  /**
   * Edits the desired side in place, and adds the record to its annotations.
   *
   * @param knowsDefaults whether the shape has every default that the server adds to an item
   * @param heldTemplate the pod template, if a roll is held back and so the template is not written
   * @return the lists that change
   */
  public static List<Path> merge(
      List<Path> patterns,
      DesiredAndLive pair,
      String manager,
      boolean knowsDefaults,
      @Nullable Path heldTemplate) {
    if (patterns.isEmpty()) {
      return List.of();
    }
    Path annotation = SharedItemsRecord.annotationOf(manager);
    SharedLists lists = new SharedLists(pair, annotation, knowsDefaults, heldTemplate);
    PatternWalk.edit(patterns, pair, lists);
    // A held template still has the containers that desired has dropped, and desired may want them
    // again, so their lists stay in the record.
    lists.oldRecord.forEach(
        (name, items) -> {
          if (lists.isHeld(name)) {
            lists.newRecord.putIfAbsent(name, items);
          }
        });
    lists.newRecord.values().removeIf(List::isEmpty);
    if (!lists.newRecord.isEmpty()) {
      Trees.open(pair.desired(), "metadata", "annotations")
          .put(annotation.name(), SharedItemsRecord.format(lists.newRecord));
    }
    return lists.changed;
  }

  @Override
  public boolean entersNew() {
    return true;
  }

  @Override
  public @Nullable Object field(Node list) {
    String name = SharedItemsRecord.nameOf(list.path(), desired);
    if (newRecord.containsKey(name)
        || !Trees.isList(list.desired() == null ? list.live() : list.desired())) {
      return list.desired();
    }
    List<Set<String>> recorded = oldRecord.getOrDefault(name, List.of());
    if (list.owners().hasOwnedChildren()) {
      // The list has keys, so the server merges it.
      newRecord.put(name, recorded);
      return list.desired();
    }
    List<Set<String>> wanted = digests(list, list.desired());
    List<Set<String>> stored = digests(list, list.live());
    List<Object> merged = merged(list, wanted, stored, recorded);
    boolean changes = !digests(list, merged).equals(stored);
    newRecord.put(
        name,
        changes && isHeld(name)
            ? toRecordWhileHeld(wanted, stored, recorded)
            : toRecord(list.path(), wanted, recorded));
    if (changes) {
      changed.add(list.path());
      return merged;
    }
    // An unchanged list is left out, unless the apply would then remove it.
    return PatternWalk.isInsideAtomic(list) || list.owners().ours() != null
        ? Trees.copy(list.live())
        : null;
  }

  /**
   * {@code kubectl rollout undo} restores an earlier pod template but not its record. So in a
   * template, recently dropped items stay in the record, and are removed again if they come back.
   */
  private static List<Set<String>> toRecord(
      Path list, List<Set<String>> wanted, List<Set<String>> recorded) {
    boolean inTemplate = Stamps.TEMPLATES.stream().anyMatch(template -> template.covers(list));
    Stream<Set<String>> dropped = recorded.stream().filter(item -> !wanted.contains(item));
    return Stream.concat(wanted.stream(), dropped.limit(inTemplate ? DROPPED_ITEMS_KEPT : 0))
        .toList();
  }

  /**
   * A held list is not written, so its record loses no item, and gains only those that live already
   * has.
   */
  private static List<Set<String>> toRecordWhileHeld(
      List<Set<String>> wanted, List<Set<String>> stored, List<Set<String>> recorded) {
    Stream<Set<String>> gained =
        wanted.stream()
            .filter(Set.copyOf(stored)::contains)
            .filter(item -> !recorded.contains(item));
    return Stream.concat(recorded.stream(), gained).toList();
  }

  private boolean isHeld(String name) {
    return heldTemplate != null
        && name.startsWith(SharedItemsRecord.nameOf(heldTemplate, desired) + ".");
  }

  /**
   * The live list, with desired's items in the positions of our earlier ones, and any more at the
   * end.
   */
  private List<Object> merged(
      Node list, List<Set<String>> wanted, List<Set<String>> stored, List<Set<String>> recorded) {
    List<Object> live = list.liveItems();
    int[] recordedInLive = ItemDigests.match(recorded, stored, !knowsDefaults);
    int[] wantedInRecord = ItemDigests.match(wanted, recorded, false);
    int[] wantedInLive = ItemDigests.match(wanted, stored, false);
    Set<Integer> ourPositions = new HashSet<>();
    Arrays.stream(recordedInLive).forEach(ourPositions::add);
    List<Object> ourItems = new ArrayList<>();
    for (int i = 0; i < wanted.size(); i++) {
      int viaRecord = wantedInRecord[i] < 0 ? -1 : recordedInLive[wantedInRecord[i]];
      int position = viaRecord < 0 ? wantedInLive[i] : viaRecord;
      ourPositions.add(position);
      // An item that is already stored is sent as it is stored, with the server's defaults.
      ourItems.add(position < 0 ? list.desiredItems().get(i) : Trees.copy(live.get(position)));
    }
    Iterator<Object> next = ourItems.iterator();
    List<Object> merged = new ArrayList<>();
    for (int i = 0; i < live.size(); i++) {
      if (!ourPositions.contains(i)) {
        merged.add(Trees.copy(live.get(i)));
      } else if (next.hasNext()) {
        merged.add(next.next());
      }
    }
    next.forEachRemaining(merged::add);
    return merged;
  }

  private List<Set<String>> digests(Node list, @Nullable Object value) {
    // The digests are stored, so they must not depend on whether a CRD's schema has been fetched.
    return ItemDigests.of(list, value, knowsDefaults ? list.shape() : Shape.UNKNOWN, true);
  }
}

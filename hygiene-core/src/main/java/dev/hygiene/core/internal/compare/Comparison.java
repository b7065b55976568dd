package dev.hygiene.core.internal.compare;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.drift.Change.Kind;
import dev.hygiene.core.internal.fields.FieldSet;
import dev.hygiene.core.internal.fields.Item;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.fields.Pairing;
import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Walks a desired and a live tree together and finds what an apply would change. Others' fields are
 * not ours to judge; a field that we own and no longer want is a difference, and so is one that we
 * want and do not own yet.
 */
public final class Comparison {
  private static final Path METADATA = Path.of("metadata");

  private final DesiredAndLive pair;
  private final Canonical canonical;
  private final List<Difference> differences = new ArrayList<>();
  private final Map<Path, Object> emptied = new LinkedHashMap<>();
  private final List<Path> lastValues = new ArrayList<>();
  private final List<Stray> strays = new ArrayList<>();
  private final List<Difference> assumed = new ArrayList<>();

  /** How many differences, from the first, the server would undo. */
  private int undone;

  private Comparison(DesiredAndLive pair) {
    this.pair = pair;
    this.canonical = pair.canonical();
  }

  /**
   * Compares two objects.
   *
   * @throws IllegalArgumentException if a field set that matters is malformed
   */
  public static Comparison of(DesiredAndLive pair) {
    Comparison comparison = new Comparison(pair);
    comparison.object(Path.ROOT, pair.desired(), pair.live(), pair.shape(), pair.owners());
    // What the server makes of a value is known only while all else stays as it is.
    if (comparison.undone == comparison.differences.size()) {
      comparison.differences.clear();
    }
    return comparison;
  }

  /** What differs. */
  public List<Difference> differences() {
    return differences;
  }

  /**
   * The maps and lists that should stay, empty, with that empty value. An apply alone deletes a map
   * or list together with its last member, or fails on the null that it leaves behind.
   */
  public Map<Path, Object> emptied() {
    return emptied;
  }

  /**
   * Our plain values in structs that desired keeps, empty. Sent as null, they keep the struct
   * there.
   */
  public List<Path> lastValues() {
    return lastValues;
  }

  /** What the apply would leave in place, against the relations of the shapes. */
  public List<Stray> strays() {
    return strays;
  }

  /** The values that are spelled differently, and are the same only if the shape is right. */
  public List<Difference> assumed() {
    return assumed;
  }

  private void object(
      Path path,
      Map<String, Object> desired,
      Map<String, Object> live,
      Shape shape,
      Owners owners) {
    findStrays(path, desired, live, shape, owners);
    int owned = 0;
    for (var entry : desired.entrySet()) {
      String name = entry.getKey();
      FieldSet ours = owners.ours() == null ? null : owners.ours().field(name);
      owned += ours == null ? 0 : 1;
      if (!isSettled(entry.getValue(), live.get(name), ours)
          && !canonical.stamps().isStamp(path, name)) {
        wanted(
            path.field(name),
            entry.getValue(),
            live,
            shape,
            new Owners(ours, owners.othersAt(name)));
      }
    }
    if (owners.ours() == null || owned == owners.ours().childCount()) {
      return;
    }
    owners
        .ours()
        .forEachChild(
            (step, fields) -> {
              if (!(step instanceof Step.Field field)) {
                differences.add(Difference.at(path, Kind.UNSURE));
              } else if (!desired.containsKey(field.name())
                  && !canonical.stamps().isStamp(path, field.name())) {
                dropped(path.child(step), live, shape, owners.field(field.name()));
              }
            });
  }

  /**
   * Most fields are a plain value that is stored as we want it and is ours, and need no closer
   * look.
   */
  private static boolean isSettled(
      @Nullable Object desired, @Nullable Object live, @Nullable FieldSet ours) {
    return (desired instanceof String || desired instanceof Number || desired instanceof Boolean)
        && desired.equals(live)
        && ours != null
        && !ours.hasChildren();
  }

  private void wanted(
      Path path,
      @Nullable Object desired,
      Map<String, Object> siblings,
      Shape parent,
      Owners owners) {
    Object live = siblings.get(path.name());
    Shape shape = parent.field(path.name()).shape();
    if (Trees.isMap(desired) && !owners.granular()) {
      // The server merges into a struct that it has filled in, though no owner of a part shows
      // that.
      findStrays(path, Trees.map(desired), Trees.map(live), shape, owners);
    }
    if (live == null
        && canonical.field(path, desired, siblings, parent) != null
        && !siblings.containsKey(path.name())) {
      replaced(path, desired, null, shape, owners);
    } else if (byParts(path, desired, live, owners)) {
      parts(path, desired, live, shape, owners);
      if (Trees.isEmpty(desired) && canonical.field(path, desired, siblings, parent) != null) {
        noteIfEmptied(path, requireNonNull(desired), live, shape, owners);
      }
    } else if (desired != null && desired.equals(live)) {
      checkOwnership(path, desired, owners);
    } else if (Canonical.isFilledIn(desired, live, shape)
        || Objects.equals(
            canonical.field(path, desired, siblings, parent),
            canonical.fieldOf(path, siblings, parent))) {
      assume(path, desired, live, owners);
    } else {
      replaced(path, desired, live, shape, owners);
    }
  }

  private static boolean byParts(
      Path path, @Nullable Object desired, @Nullable Object live, Owners owners) {
    if (Trees.isMap(desired) && (live == null || Trees.isMap(live))) {
      return owners.granular()
          || (!Trees.isEmpty(desired) && !owners.whole() && Stamps.mayHoldStamps(path));
    }
    return Trees.isList(desired) && (live == null || Trees.isList(live)) && owners.granular();
  }

  private void parts(
      Path path, @Nullable Object desired, @Nullable Object live, Shape shape, Owners owners) {
    if (Trees.isList(desired) || Trees.isList(live)) {
      list(path, Trees.list(desired), Trees.list(live), shape.item(), owners);
    } else {
      object(path, Trees.map(desired), Trees.map(live), shape, owners);
    }
  }

  private void assume(Path path, @Nullable Object desired, @Nullable Object live, Owners owners) {
    assumed.add(new Difference(path, Kind.UNSURE, live, desired));
    checkOwnership(path, desired, owners);
  }

  private void checkOwnership(Path path, @Nullable Object desired, Owners owners) {
    // An empty keyed list is never recorded as owned, so waiting to own it would never end.
    if (owners.ours() == null && !(desired instanceof List<?> list && list.isEmpty())) {
      differences.add(Difference.at(path, Kind.CLAIMED));
    } else if (owners.oursHasChildren()) {
      differences.add(Difference.at(path, Kind.RELEASED));
    }
  }

  private void dropped(Path path, Map<String, Object> siblings, Shape parent, Owners owners) {
    Object live = siblings.get(path.name());
    boolean shared = !owners.others().isEmpty();
    // It was applied empty, and may still be meant so: ObjectMeta cannot tell that from absent.
    if (live == null && !shared && !owners.oursHasChildren() && path.parent().equals(METADATA)) {
      return;
    }
    if (owners.oursHasChildren() && (shared || Stamps.mayHoldStamps(path))) {
      parts(path, null, live, parent.field(path.name()).shape(), owners);
    } else if (shared || canonical.fieldOf(path, siblings, parent) == null) {
      differences.add(Difference.at(path, Kind.RELEASED));
    } else {
      differences.add(new Difference(path, Kind.REMOVED, live, null));
    }
  }

  private void list(
      Path path, List<Object> desired, List<Object> live, Shape shape, Owners owners) {
    int previous = -1;
    boolean ordered = true;
    List<Item> items = Pairing.of(desired, live, owners, canonical.keyDefaults(shape));
    if (items.size() > desired.size()) {
      strays.addAll(StrayItems.in(path, items, desired, live, shape));
    }
    for (Item item : items) {
      if (item.isDesired()) {
        wantedItem(path.child(item.step()), item, item.desired(desired), item.live(live), shape);
        if (item.isLive()) {
          ordered &= item.liveIndex() > previous;
          previous = item.liveIndex();
        }
      } else if (item.isOurs()) {
        droppedItem(path.child(item.step()), item.live(live), shape, item.owners());
      }
    }
    if (!ordered) {
      differences.add(Difference.at(path, Kind.REORDERED));
    }
  }

  private void wantedItem(
      Path path, Item item, @Nullable Object desired, @Nullable Object live, Shape shape) {
    Owners owners = item.owners();
    if (!item.isLive()) {
      differences.add(new Difference(path, Kind.ADDED, null, desired));
    } else if (item.isRepeatedInLive()) {
      differences.add(new Difference(path, Kind.CHANGED, live, desired));
    } else if (byParts(path, desired, live, owners)) {
      parts(path, desired, live, shape, owners);
    } else if (Objects.equals(
        canonical.of(path, desired, shape), canonical.of(path, live, shape))) {
      assume(path, desired, live, owners);
    } else {
      replaced(path, desired, live, shape, owners);
    }
  }

  private void droppedItem(Path path, @Nullable Object live, Shape shape, Owners owners) {
    if (live != null && owners.others().stream().noneMatch(FieldSet::isMember)) {
      differences.add(new Difference(path, Kind.REMOVED, live, null));
    } else if (live != null && owners.oursHasChildren()) {
      parts(path, null, live, shape, owners);
    } else {
      differences.add(Difference.at(path, Kind.RELEASED));
    }
  }

  private void replaced(
      Path path, @Nullable Object desired, @Nullable Object live, Shape shape, Owners owners) {
    int before = differences.size();
    explain(path, desired, live, shape);
    if (undone == before
        && new Replacement(pair, path, desired, owners)
            .isUndone(differences.subList(before, differences.size()))) {
      undone = differences.size();
    }
  }

  /** Names the innermost differences of two values that are replaced as a whole. */
  private void explain(Path path, @Nullable Object desired, @Nullable Object live, Shape shape) {
    int before = differences.size();
    if (desired instanceof Map && live instanceof Map) {
      explainFields(path, Trees.map(desired), Trees.map(live), shape);
    } else if (desired instanceof List<?> wanted
        && live instanceof List<?> stored
        && wanted.size() == stored.size()) {
      for (int i = 0; i < wanted.size(); i++) {
        Path item = path.child(new Step.Index(i));
        if (!Objects.equals(
            canonical.of(item, wanted.get(i), shape.item()),
            canonical.of(item, stored.get(i), shape.item()))) {
          explain(item, wanted.get(i), stored.get(i), shape.item());
        }
      }
    }
    if (differences.size() == before) {
      differences.add(Difference.between(path, live, desired));
    }
  }

  private void explainFields(
      Path path, Map<String, Object> desired, Map<String, Object> live, Shape shape) {
    for (String name : Trees.keys(desired, live)) {
      Path child = path.field(name);
      if (canonical.stamps().isStamp(path, name)
          || Objects.equals(
              canonical.fieldOf(child, desired, shape), canonical.fieldOf(child, live, shape))) {
        continue;
      }
      if (!desired.containsKey(name) && shape.field(name).mayBeFilledIn()) {
        // Either we dropped this field or the server filled it in.
        differences.add(new Difference(child, Kind.UNSURE, live.get(name), null));
      } else {
        explain(child, desired.get(name), live.get(name), shape.field(name).shape());
      }
    }
  }

  private void noteIfEmptied(
      Path path, Object empty, @Nullable Object live, Shape shape, Owners owners) {
    boolean allOurs =
        Trees.map(live).keySet().stream().allMatch(name -> owners.field(name).ours() != null);
    if (live == null || !allOurs || owners.othersHaveChildren()) {
      return;
    }
    if (!Trees.isEmpty(live)) {
      emptied.put(path, empty);
    }
    // In a map, whose keys the shape does not list, a null is stored as a value.
    if (Trees.isMap(live) && owners.ours() != null && shape.field("").equals(Shape.Field.UNKNOWN)) {
      owners
          .ours()
          .forEachChild(
              (step, fields) -> {
                Object value = Trees.map(live).get(path.child(step).name());
                if (!fields.hasChildren() && !Trees.isMap(value) && !Trees.isList(value)) {
                  lastValues.add(path.child(step));
                }
              });
    }
  }

  private void findStrays(
      Path path,
      Map<String, Object> desired,
      Map<String, Object> live,
      Shape shape,
      Owners owners) {
    if (!shape.relations().isEmpty()) {
      new StrayFields(path, desired, live, shape, owners, canonical, strays).find();
    }
  }
}

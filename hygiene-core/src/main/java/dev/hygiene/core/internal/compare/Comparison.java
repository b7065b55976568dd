package dev.hygiene.core.internal.compare;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.drift.Change.Kind;
import dev.hygiene.core.internal.fields.FieldSet;
import dev.hygiene.core.internal.fields.Item;
import dev.hygiene.core.internal.fields.Owners;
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
 * Predicts, without a request, what a server-side apply of desired would change in live.
 *
 * <p>It visits the fields that desired sets and the fields that we own in managedFields, and
 * ignores all others. For example:
 *
 * <pre>
 * field      desired  live  owner    difference
 * replicas   3        2     us       CHANGED
 * cpu        1000m    1     us       none: the same quantity
 * paused     -        true  us       REMOVED: we applied it before
 * hostname   a        a     another  CLAIMED: the apply makes us an owner too
 * subdomain  -        b     both     RELEASED: it stays, and we stop owning it
 * nodeName   -        c     another  none
 * </pre>
 *
 * <p>The server merges some maps and lists child by child, and replaces others, the atomic ones, as
 * a whole. No schema is needed to tell them apart: if managedFields name a child, the value is
 * merged, and the comparison descends into it. Any other value is compared as a whole, in its
 * {@link Canonical} form.
 */
public final class Comparison {
  private static final Path METADATA = Path.of("metadata");

  private final DesiredAndLive pair;
  private final List<Difference> differences = new ArrayList<>();
  private final Map<Path, Object> emptied = new LinkedHashMap<>();
  private final List<Path> fieldsToNull = new ArrayList<>();
  private final List<Stray> strays = new ArrayList<>();
  private final List<Difference> assumedEqual = new ArrayList<>();

  /** How many of the first differences the server would undo; see {@link ReplacedValue}. */
  private int undone;

  private Comparison(DesiredAndLive pair) {
    this.pair = pair;
  }

  /**
   * Compares two objects.
   *
   * @throws IllegalArgumentException if a part of managedFields that it reads is malformed
   */
  public static Comparison of(DesiredAndLive pair) {
    Comparison comparison = new Comparison(pair);
    comparison.compareFields(pair.root());
    // An update rule holds only if nothing else in the object changes, so the rules must explain
    // every difference or they explain none.
    if (comparison.undone == comparison.differences.size()) {
      comparison.differences.clear();
    }
    return comparison;
  }

  /** The changes of value or ownership that the apply would make. */
  public List<Difference> differences() {
    return differences;
  }

  /**
   * The maps and lists that desired makes empty, each with its empty value. An apply alone cannot
   * do that: it deletes a map or list together with its last child, or fails on the null that it
   * leaves behind.
   */
  public Map<Path, Object> emptied() {
    return emptied;
  }

  /**
   * The scalar fields that we own in structs that desired makes empty. Sending them as null, rather
   * than leaving them out, keeps the server from deleting the struct.
   */
  public List<Path> fieldsToNull() {
    return fieldsToNull;
  }

  /** The fields and items that the apply would leave in place although they no longer fit. */
  public List<Stray> strays() {
    return strays;
  }

  /** The values that are written differently, and count as equal only if the shape is right. */
  public List<Difference> assumedEqual() {
    return assumedEqual;
  }

  private void compareFields(Node struct) {
    StrayFields.find(struct, strays);
    Map<String, Object> desired = struct.desiredFields();
    Map<String, Object> live = struct.liveFields();
    FieldSet ours = struct.owners().ours();
    int owned = 0;
    for (var entry : desired.entrySet()) {
      String name = entry.getKey();
      if (isSameScalar(entry.getValue(), live.get(name)) && ours != null && ours.hasLeaf(name)) {
        // Most fields end here, so no node is built for them.
        owned++;
        continue;
      }
      Node field = struct.field(name);
      owned += field.owners().ours() == null ? 0 : 1;
      if (!struct.isStamp(name)) {
        desiredField(field);
      }
    }
    if (ours == null || owned == ours.childCount()) {
      return;
    }
    ours.forEachChild(
        (step, children) -> {
          if (!(step instanceof Step.Field field)) {
            // We applied a list here, and the value is now a map.
            differences.add(Difference.at(struct.path(), Kind.UNSURE));
          } else if (!desired.containsKey(field.name()) && !struct.isStamp(field.name())) {
            droppedField(struct.field(field.name()));
          }
        });
  }

  private static boolean isSameScalar(@Nullable Object desired, @Nullable Object live) {
    return (desired instanceof String || desired instanceof Number || desired instanceof Boolean)
        && desired.equals(live);
  }

  private void desiredField(Node field) {
    Object desired = field.desired();
    if (Trees.isMap(desired) && !field.owners().hasOwnedChildren()) {
      // The server also merges into a struct that it filled in itself, such as a Deployment's
      // default strategy, although nobody owns any of its fields.
      StrayFields.find(field, strays);
    }
    if (field.live() == null
        && field.canonicalDesired() != null
        && !field.parent().liveFields().containsKey(field.path().name())) {
      replaced(field);
    } else if (isMerged(field)) {
      compareChildren(field);
      if (Trees.isEmpty(desired) && field.canonicalDesired() != null) {
        noteIfEmptied(field);
      }
    } else if (desired != null && desired.equals(field.live())) {
      checkOwnership(field);
    } else if (Canonical.isFilledIn(desired, field.live(), field.shape())
        || Objects.equals(field.canonicalDesired(), field.canonicalLive())) {
      assumeEqual(field);
    } else {
      replaced(field);
    }
  }

  /** A field that we own and that desired no longer has. */
  private void droppedField(Node field) {
    Path path = field.path();
    boolean coOwned = !field.owners().others().isEmpty();
    boolean ownsChildren = field.owners().oursHasChildren();
    // We applied it empty, as in "labels: {}". Desired may still mean that, because fabric8's
    // ObjectMeta cannot tell an empty map from a missing one.
    if (field.live() == null && !coOwned && !ownsChildren && path.parent().equals(METADATA)) {
      return;
    }
    if (ownsChildren && (coOwned || Stamps.mayHoldStamps(path))) {
      compareChildren(field);
    } else if (coOwned || field.canonicalLive() == null) {
      differences.add(Difference.at(path, Kind.RELEASED));
    } else {
      differences.add(new Difference(path, Kind.REMOVED, field.live(), null));
    }
  }

  private void compareItems(Node list) {
    List<Node> items = list.items();
    StrayItems.find(list, items, strays);
    int previous = -1;
    boolean ordered = true;
    for (Node node : items) {
      Item item = node.item();
      if (item.isDesired()) {
        desiredItem(node);
        if (item.isLive()) {
          ordered &= item.liveIndex() > previous;
          previous = item.liveIndex();
        }
      } else if (item.isOurs()) {
        droppedItem(node);
      }
    }
    if (!ordered) {
      differences.add(Difference.at(list.path(), Kind.REORDERED));
    }
  }

  private void desiredItem(Node node) {
    if (!node.item().isLive()) {
      differences.add(new Difference(node.path(), Kind.ADDED, null, node.desired()));
    } else if (node.item().isRepeatedInLive()) {
      // An apply replaces all live items that have the key with ours.
      differences.add(new Difference(node.path(), Kind.CHANGED, node.live(), node.desired()));
    } else if (isMerged(node)) {
      compareChildren(node);
    } else if (node.isEquivalent()) {
      assumeEqual(node);
    } else {
      replaced(node);
    }
  }

  /** An item that we own and that desired no longer has. */
  private void droppedItem(Node node) {
    if (node.live() != null && node.owners().others().stream().noneMatch(FieldSet::isMember)) {
      differences.add(new Difference(node.path(), Kind.REMOVED, node.live(), null));
    } else if (node.live() != null && node.owners().oursHasChildren()) {
      compareChildren(node);
    } else {
      differences.add(Difference.at(node.path(), Kind.RELEASED));
    }
  }

  /**
   * Whether the server merges the value child by child. It does so for metadata that nobody owns
   * yet.
   */
  private static boolean isMerged(Node node) {
    Object live = node.live();
    Owners owners = node.owners();
    if (Trees.isMap(node.desired()) && (live == null || Trees.isMap(live))) {
      return owners.hasOwnedChildren()
          || (!Trees.isEmpty(node.desired())
              && !owners.whole()
              && Stamps.mayHoldStamps(node.path()));
    }
    return Trees.isList(node.desired())
        && (live == null || Trees.isList(live))
        && owners.hasOwnedChildren();
  }

  private void compareChildren(Node node) {
    if (Trees.isList(node.desired()) || Trees.isList(node.live())) {
      compareItems(node);
    } else {
      compareFields(node);
    }
  }

  private void assumeEqual(Node node) {
    assumedEqual.add(new Difference(node.path(), Kind.UNSURE, node.live(), node.desired()));
    checkOwnership(node);
  }

  /** The value stays the same, but the apply may still change what we own. */
  private void checkOwnership(Node node) {
    // The server never records an owner for an empty keyed list, so claiming one would never end.
    if (node.owners().ours() == null
        && !(node.desired() instanceof List<?> list && list.isEmpty())) {
      differences.add(Difference.at(node.path(), Kind.CLAIMED));
    } else if (node.owners().oursHasChildren()) {
      differences.add(Difference.at(node.path(), Kind.RELEASED));
    }
  }

  /** A value that differs, and that the apply replaces as a whole. */
  private void replaced(Node node) {
    int before = differences.size();
    addInnermostDifferences(node.withoutOwners());
    if (undone == before
        && new ReplacedValue(pair, node)
            .isUndone(differences.subList(before, differences.size()))) {
      undone = differences.size();
    }
  }

  /** Reports {@code .rules[0].host}, for example, rather than all of the atomic {@code .rules}. */
  private void addInnermostDifferences(Node node) {
    int before = differences.size();
    if (Trees.isMap(node.desired()) && Trees.isMap(node.live())) {
      addDifferingFields(node);
    } else if (node.desiredItems().size() == node.liveItems().size()) {
      node.items().stream()
          .filter(item -> !item.isEquivalent())
          .forEach(this::addInnermostDifferences);
    }
    if (differences.size() == before) {
      differences.add(Difference.between(node.path(), node.live(), node.desired()));
    }
  }

  private void addDifferingFields(Node struct) {
    Map<String, Object> desired = struct.desiredFields();
    for (String name : Trees.keys(desired, struct.liveFields())) {
      Node field = struct.field(name);
      if (struct.isStamp(name)
          || Objects.equals(field.canonicalIn(desired), field.canonicalLive())) {
        continue;
      }
      if (!desired.containsKey(name) && struct.shape().field(name).mayBeFilledIn()) {
        // Inside an atomic value, nothing shows whether we dropped it or the server filled it in.
        differences.add(new Difference(field.path(), Kind.UNSURE, field.live(), null));
      } else {
        addInnermostDifferences(field);
      }
    }
  }

  /** Desired has an empty map or list here. Notes it if no child will be left after the apply. */
  private void noteIfEmptied(Node node) {
    Owners owners = node.owners();
    boolean allOurs =
        node.liveFields().keySet().stream().allMatch(name -> owners.field(name).ours() != null);
    if (node.live() == null || !allOurs || owners.othersHaveChildren()) {
      return;
    }
    if (!Trees.isEmpty(node.live())) {
      emptied.put(node.path(), requireNonNull(node.desired()));
    }
    // A map's shape knows every key, even "". In a map, a null would be stored as a value.
    boolean struct = Trees.isMap(node.live()) && node.shape().field("").equals(Shape.Field.UNKNOWN);
    if (struct && owners.ours() != null) {
      owners
          .ours()
          .forEachChild(
              (step, children) -> {
                Path child = node.path().child(step);
                Object value = node.liveFields().get(child.name());
                if (!children.hasChildren() && !Trees.isMap(value) && !Trees.isList(value)) {
                  fieldsToNull.add(child);
                }
              });
    }
  }
}

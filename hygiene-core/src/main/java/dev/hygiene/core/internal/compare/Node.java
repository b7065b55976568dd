package dev.hygiene.core.internal.compare;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.fields.Item;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.fields.Pairing;
import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.metadata.MetadataFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One position in an object, with its desired value, its live value, its type and its owners.
 *
 * <p>Every walk over desired and live starts at {@link DesiredAndLive#root} and descends with
 * {@link #field} and {@link #items}, which move through all four trees at once. A walk itself only
 * decides where to descend and what to do there.
 *
 * <p>For example, if desired has the containers {@code [app]} and live has {@code [proxy, app]},
 * then {@code podSpec.field("containers").items()} returns two nodes: {@code [name=app]} with both
 * values, and {@code [name=proxy]} with a live value only and the owners that added it.
 *
 * @param desired null if the value is missing or is an explicit null; the same goes for live
 */
public record Node(
    Path path,
    @Nullable Object desired,
    @Nullable Object live,
    Shape shape,
    Owners owners,
    Canonical canonical,
    @Nullable Node parent,
    @Nullable Item item) {
  /** The root of two trees whose type is not known. */
  public static Node untyped(Object desired, @Nullable Object live, Owners owners) {
    Canonical canonical = new Canonical(Stamps.in(desired, MetadataFilter.gitOps()));
    return new Node(Path.ROOT, desired, live, Shape.UNKNOWN, owners, canonical, null, null);
  }

  /** The node of a field or map entry, which either side may lack. */
  public Node field(String name) {
    return new Node(
        path.field(name),
        desiredFields().get(name),
        liveFields().get(name),
        shape.field(name).shape(),
        owners.field(name),
        canonical,
        this,
        null);
  }

  /**
   * The nodes of a list's items: the desired ones in their order, then all that are only live or
   * owned.
   */
  public List<Node> items() {
    Shape itemShape = shape.item();
    List<Item> items =
        Pairing.of(desiredItems(), liveItems(), owners, canonical.keyDefaults(itemShape));
    List<Node> nodes = new ArrayList<>(items.size());
    for (Item each : items) {
      Path at = path.child(each.step());
      nodes.add(
          new Node(
              at, each.desired(), each.live(), itemShape, each.owners(), canonical, this, each));
    }
    return nodes;
  }

  /** The node of the enclosing struct, map or list. Must not be called on the root. */
  @Override
  public Node parent() {
    return requireNonNull(parent);
  }

  /** How this list item was paired. Must be called only on a node from {@link #items}. */
  @Override
  public Item item() {
    return requireNonNull(item);
  }

  /** This node with another desired value. The parent's tree is not changed. */
  public Node withDesired(@Nullable Object value) {
    return new Node(path, value, live, shape, owners, canonical, parent, item);
  }

  /** This node with no owners, so that all lists beneath it are paired by position. */
  Node withoutOwners() {
    return new Node(path, desired, live, shape, Owners.NOBODY, canonical, parent, item);
  }

  /** The desired map itself, or an immutable empty one if the value is not a map. */
  public Map<String, Object> desiredFields() {
    return Trees.map(desired);
  }

  /** The live map, or an empty one if the value is not a map. */
  public Map<String, Object> liveFields() {
    return Trees.map(live);
  }

  /** The desired list itself, or an immutable empty one if the value is not a list. */
  public List<Object> desiredItems() {
    return Trees.list(desired);
  }

  /** The live list, or an empty one if the value is not a list. */
  public List<Object> liveItems() {
    return Trees.list(live);
  }

  /** Whether this node is a map of labels or annotations in which the key is a tool's stamp. */
  public boolean isStamp(String key) {
    return canonical.stamps().isStamp(path, key);
  }

  /** Whether desired and live mean the same, as {@code 1000m} and {@code 1} do for a quantity. */
  public boolean isEquivalent() {
    return Objects.equals(canonical.of(path, desired, shape), canonical.of(path, live, shape));
  }

  /**
   * This field's canonical desired value, with defaults judged by the live siblings; see {@link
   * Canonical#field}.
   */
  @Nullable Object canonicalDesired() {
    return canonical.field(path, desired, parent().liveFields(), parent().shape);
  }

  /**
   * This field's canonical live value; null if it is missing, a default, or a zero that the server
   * drops.
   */
  @Nullable Object canonicalLive() {
    return canonicalIn(parent().liveFields());
  }

  /** Like {@link #canonicalLive}, for this field in another version of the enclosing struct. */
  @Nullable Object canonicalIn(Map<String, Object> struct) {
    return canonical.fieldOf(path, struct, parent().shape);
  }

  // The values may be secrets.
  @Override
  public String toString() {
    return "Node";
  }
}

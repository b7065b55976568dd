package dev.hygiene.core.internal.compare;

import dev.hygiene.core.internal.fields.FieldSet;
import dev.hygiene.core.internal.fields.Item;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.fields.Pairing;
import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The part of another manager's fields that desired speaks for. */
public final class Overlap {
  private final Canonical canonical;
  private final List<Path> desired = new ArrayList<>();
  private final List<Path> defaults = new ArrayList<>();

  private Overlap(Canonical canonical) {
    this.canonical = canonical;
  }

  /**
   * Lays a manager's fields over desired.
   *
   * @throws IllegalArgumentException if a field set is malformed
   */
  public static Overlap of(DesiredAndLive pair, FieldSet theirs) {
    Overlap overlap = new Overlap(pair.canonical());
    Owners owners = new Owners(pair.owners().ours(), List.of(theirs));
    overlap.fields(Path.ROOT, pair.desired(), pair.live(), pair.shape(), owners);
    return overlap;
  }

  /** Their fields that desired sets. */
  public List<Path> desired() {
    return desired;
  }

  /**
   * Their fields beside those, that say nothing: the server's defaults, which belong to whoever
   * created the object, and the names that fields have in another version of the API.
   */
  public List<Path> defaults() {
    return defaults;
  }

  private void visit(
      Path path, @Nullable Object wanted, @Nullable Object live, Shape shape, Owners owners) {
    if (owners.others().get(0).isMember()) {
      desired.add(path);
    }
    if (!Trees.isList(wanted)) {
      fields(path, Trees.map(wanted), Trees.map(live), shape, owners);
      return;
    }
    List<Object> items = Trees.list(wanted);
    List<Object> stored = Trees.list(live);
    for (Item item : Pairing.of(items, stored, owners, canonical.keyDefaults(shape.item()))) {
      if (item.isDesired() && !item.owners().others().isEmpty()) {
        visit(
            path.child(item.step()),
            item.desired(items),
            item.live(stored),
            shape.item(),
            item.owners());
      }
    }
  }

  private void fields(
      Path path, Map<String, Object> wanted, Map<String, Object> live, Shape shape, Owners owners) {
    owners
        .others()
        .get(0)
        .forEachChild(
            (step, theirs) -> {
              Path child = path.child(step);
              String name = child.name();
              if (wanted.get(name) != null) {
                visit(
                    child,
                    wanted.get(name),
                    live.get(name),
                    shape.field(name).shape(),
                    owners.field(name));
              } else if (step instanceof Step.Field
                  && canonical.fieldOf(child, live, shape) == null) {
                defaults.add(child);
              }
            });
  }
}

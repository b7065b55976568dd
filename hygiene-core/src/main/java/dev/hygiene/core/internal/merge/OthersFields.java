package dev.hygiene.core.internal.merge;

import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.fields.Item;
import dev.hygiene.core.internal.fields.OwnedPart;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.fields.Pairing;
import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.tree.Trees;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Adds to a body the stored fields of another manager, wherever the body does not set them itself.
 */
public final class OthersFields {
  private final Canonical canonical;

  private OthersFields(Canonical canonical) {
    this.canonical = canonical;
  }

  /**
   * Edits the desired side in place.
   *
   * @param pair has the owners as that other manager sees them
   */
  public static void add(DesiredAndLive pair) {
    new OthersFields(pair.canonical())
        .visit(pair.desired(), pair.live(), pair.shape(), pair.owners());
  }

  private void visit(@Nullable Object body, @Nullable Object live, Shape shape, Owners owners) {
    if (!owners.oursHasChildren()) {
      return;
    }
    if (Trees.isList(body)) {
      items(Trees.list(body), Trees.list(live), shape.item(), owners);
    } else if (Trees.isMap(body)) {
      Map<String, Object> fields = Trees.map(body);
      Trees.map(live)
          .forEach(
              (name, stored) -> {
                if (fields.get(name) == null) {
                  Object theirs = OwnedPart.of(stored, owners.field(name));
                  // A struct of which they own no value would only bring back what the edit has
                  // dropped.
                  if (theirs != null && (!Trees.isEmpty(theirs) || Trees.isEmpty(stored))) {
                    fields.put(name, theirs);
                  }
                } else {
                  visit(fields.get(name), stored, shape.field(name).shape(), owners.field(name));
                }
              });
    }
  }

  /** Their items keep their stored places, since another order of variables is another template. */
  private void items(List<Object> body, List<Object> live, Shape shape, Owners owners) {
    Map<Integer, Object> added = new TreeMap<>();
    for (Item item : Pairing.of(body, live, owners, canonical.keyDefaults(shape))) {
      if (item.isDesired()) {
        visit(item.desired(body), item.live(live), shape, item.owners());
      } else if (item.isLive()) {
        added.compute(item.liveIndex(), (index, none) -> OwnedPart.ofItem(item, live));
      }
    }
    added.forEach((index, theirs) -> body.add(Math.min(index, body.size()), theirs));
  }
}

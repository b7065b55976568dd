package dev.hygiene.core.internal.merge;

import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.compare.Node;
import dev.hygiene.core.internal.fields.Item;
import dev.hygiene.core.internal.fields.OwnedPart;
import dev.hygiene.core.internal.tree.Trees;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Copies another manager's live fields into desired, wherever desired does not set them itself.
 * That is how they survive when an object is deleted and created again.
 */
public final class OthersFields {
  private OthersFields() {}

  /**
   * Edits the desired side in place.
   *
   * @param pair has that other manager's fields as {@code owners().ours()}
   */
  public static void add(DesiredAndLive pair) {
    visit(pair.root());
  }

  private static void visit(Node node) {
    if (!node.owners().oursHasChildren()) {
      return;
    }
    if (Trees.isList(node.desired())) {
      addItems(node);
    } else if (Trees.isMap(node.desired())) {
      node.liveFields().keySet().forEach(name -> addField(node.field(name)));
    }
  }

  private static void addField(Node field) {
    if (field.desired() != null) {
      visit(field);
      return;
    }
    Object theirs = OwnedPart.of(field.live(), field.owners());
    // If they own a struct but no value in it, copying it would only bring back an empty struct
    // that desired has dropped.
    if (theirs != null && (!Trees.isEmpty(theirs) || Trees.isEmpty(field.live()))) {
      field.parent().desiredFields().put(field.path().name(), theirs);
    }
  }

  /** Their items keep their live positions, because reordering variables changes a pod template. */
  private static void addItems(Node list) {
    Map<Integer, Object> added = new TreeMap<>();
    for (Node node : list.items()) {
      Item item = node.item();
      if (item.isDesired()) {
        visit(node);
      } else if (item.isLive()) {
        added.compute(item.liveIndex(), (index, none) -> OwnedPart.ofItem(item));
      }
    }
    List<Object> body = list.desiredItems();
    added.forEach((index, theirs) -> body.add(Math.min(index, body.size()), theirs));
  }
}

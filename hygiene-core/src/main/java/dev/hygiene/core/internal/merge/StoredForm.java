package dev.hygiene.core.internal.merge;

import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.compare.Node;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Map;

/**
 * Replaces values in desired with live's wherever the two mean the same. These are the stamps in
 * templates, and equal quantities such as {@code 1Gi} and {@code 1073741824}.
 *
 * <p>Templates are compared as they are stored. Sending the other form would therefore roll the
 * pods, or be refused as a change to a StatefulSet's claim template.
 */
public final class StoredForm {
  private static final String METADATA = "metadata";

  private StoredForm() {}

  /** Edits the desired side in place. The object's own metadata stays as the author wrote it. */
  public static void keep(DesiredAndLive pair) {
    visitFields(pair.root(), false);
  }

  private static void visit(Node node, boolean insideAtomic) {
    boolean atomic =
        insideAtomic
            || node.owners().whole()
            || (Trees.isList(node.live()) && !node.owners().hasOwnedChildren());
    if (Trees.isMap(node.desired()) && Trees.isMap(node.live())) {
      if (node.desiredFields().containsKey(METADATA) || node.liveFields().containsKey(METADATA)) {
        Stamps.MAPS.forEach(map -> useLiveStamps(node, map, atomic));
      }
      visitFields(node, atomic);
    } else if (Trees.isList(node.desired()) && Trees.isList(node.live())) {
      node.items().forEach(item -> visit(item, atomic));
    }
  }

  private static void visitFields(Node struct, boolean atomic) {
    for (var entry : struct.desiredFields().entrySet()) {
      Node field = struct.field(entry.getKey());
      if (field.shape() != Shape.QUANTITY && field.shape() != Shape.Leaf.MILLI_QUANTITY) {
        visit(field, atomic);
      } else if (field.live() != null && field.isEquivalent()) {
        entry.setValue(field.live());
      }
    }
  }

  /**
   * Removes desired's stamps from a template, and adds the live ones that an apply would otherwise
   * remove.
   */
  private static void useLiveStamps(Node template, String mapName, boolean atomic) {
    Map<String, Object> body = template.desiredFields();
    Node map = template.field(METADATA).field(mapName);
    if (map.desiredFields().keySet().removeIf(map::isStamp) && map.desiredFields().isEmpty()) {
      Trees.open(body, METADATA).remove(mapName);
    }
    map.liveFields()
        .forEach(
            (key, value) -> {
              if (map.isStamp(key) && (atomic || map.owners().field(key).ours() != null)) {
                Trees.open(body, METADATA, mapName).put(key, value);
              }
            });
  }
}

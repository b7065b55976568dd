package dev.hygiene.fabric8.internal.beans;

import java.util.IdentityHashMap;
import org.snakeyaml.engine.v2.nodes.CollectionNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/**
 * Measures how large a YAML document would be with its aliases expanded, without expanding them. A
 * few lines in which each list refers twice to the one before can expand to billions of values.
 */
final class YamlExpansion {
  /** More values than fit in the API server's largest request, so only aliases can reach it. */
  private static final int MAX_VALUES = 2_000_000;

  /** How many values a node expands to, and how many levels of maps and lists it has. */
  private record Extent(long values, int height) {}

  private final IdentityHashMap<Node, Extent> anchors = new IdentityHashMap<>();

  private YamlExpansion() {}

  /** Refuses a document that would expand to too many values, or too deep. */
  static void check(Node root) {
    new YamlExpansion().measure(root, 0);
  }

  private Extent measure(Node node, int enclosing) {
    if (node instanceof ScalarNode scalar) {
      return new Extent(1 + scalar.getValue().length() / ObjectGraph.CHARACTERS_PER_VALUE, 0);
    }
    Extent known = anchors.get(node);
    if (enclosing + (known == null ? 1 : known.height()) > ObjectGraph.MAX_DEPTH) {
      throw ObjectGraph.tooDeep("The document");
    }
    if (known != null) {
      return known;
    }
    long values = 1;
    int height = 0;
    for (Object part : ((CollectionNode<?>) node).getValue()) {
      if (part instanceof NodeTuple entry && entry.getKeyNode() instanceof ScalarNode key) {
        values += key.getValue().length() / ObjectGraph.CHARACTERS_PER_VALUE;
      }
      Extent child =
          measure(
              part instanceof NodeTuple entry ? entry.getValueNode() : (Node) part, enclosing + 1);
      values += child.values();
      height = Math.max(height, child.height());
      if (values > MAX_VALUES) {
        throw YamlReader.refusal(
            node.getStartMark(), "its aliases expand too far. Spell the values out.");
      }
    }
    Extent extent = new Extent(values, height + 1);
    if (node.getAnchor().isPresent()) {
      anchors.put(node, extent);
    }
    return extent;
  }
}

package dev.hygiene.fabric8.internal.document;

import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.beans.JsonValues;
import dev.hygiene.fabric8.internal.beans.YamlPositions;
import dev.hygiene.fabric8.internal.beans.YamlReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.nodes.CollectionNode;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Changes YAML text only where its values change, so that a commit shows the edit and no more. */
final class YamlSplicer {
  private final YamlPositions positions;
  private final String text;
  private final String newline;
  private final StringBuilder out = new StringBuilder();
  private int copied;

  private YamlSplicer(String text, YamlPositions positions, String newline) {
    this.text = text;
    this.positions = positions;
    this.newline = newline;
  }

  /** The document's text, changed so that it reads as the tree. */
  static String rewrite(YamlReader.Document yaml, @Nullable Object tree) {
    String text = yaml.text();
    if (JsonValues.same(yaml.tree(), tree)) {
      return text;
    }
    String newline = text.contains("\r\n") ? "\r\n" : "\n";
    YamlSplicer splicer = new YamlSplicer(text, yaml.positions(), newline);
    Node root = yaml.root();
    if (root != null && splicer.edit(root, yaml.tree(), tree)) {
      String spliced = splicer.out.append(text, splicer.copied, text.length()).toString();
      if (readsAs(spliced, tree)) {
        return spliced;
      }
    }
    // An alias shares its text with its anchor, so neither can change alone.
    return YamlWriter.write(tree).replace("\n", newline);
  }

  private static boolean readsAs(String spliced, @Nullable Object tree) {
    try {
      return JsonValues.same(YamlReader.read(spliced).tree(), tree);
    } catch (IllegalArgumentException broken) {
      return false;
    }
  }

  /** Edits a value where it stands; false if the entry that holds it must be written anew. */
  private boolean edit(Node node, @Nullable Object was, @Nullable Object now) {
    if (JsonValues.same(was, now)) {
      return true;
    }
    boolean block = (now instanceof Map || now instanceof List) && !Trees.isEmpty(now);
    if (isBlock(node)) {
      if (block && node instanceof MappingNode mapping && now instanceof Map) {
        return mapping(mapping, Trees.map(was), Trees.map(now));
      }
      return block
          && node instanceof SequenceNode sequence
          && now instanceof List
          && sequence(sequence, Trees.list(was), Trees.list(now));
    }
    boolean oneLine = !(now instanceof String value && value.contains("\n"));
    boolean fits = (!block && oneLine) || !(node instanceof ScalarNode || Trees.isEmpty(was));
    if (!fits || positions.start(node) == positions.end(node)) {
      return false;
    }
    splice(positions.start(node), end(node), YamlWriter.inline(now));
    return true;
  }

  private boolean mapping(MappingNode mapping, Map<String, Object> was, Map<String, Object> now) {
    List<NodeTuple> entries = mapping.getValue();
    boolean explicitKeys =
        entries.stream()
            .anyMatch(each -> text.startsWith("? ", positions.start(each.getKeyNode()) - 2));
    if (explicitKeys || Collections.disjoint(was.keySet(), now.keySet())) {
      return false;
    }
    Map<String, Object> added = new LinkedHashMap<>(now);
    added
        .entrySet()
        .removeIf(
            each ->
                was.containsKey(each.getKey())
                    && JsonValues.same(was.get(each.getKey()), each.getValue()));
    int column = column(positions.start(entries.get(0).getKeyNode()));
    for (int i = 0; i < entries.size(); i++) {
      Node value = entries.get(i).getValueNode();
      String key = ((ScalarNode) entries.get(i).getKeyNode()).getValue();
      int start = positions.start(entries.get(i).getKeyNode());
      added.remove(key);
      if (was.containsKey(key) && !now.containsKey(key)) {
        boolean afterDash = !text.substring(start - column, start).isBlank();
        if (afterDash || start == copied) {
          splice(
              start,
              i + 1 < entries.size()
                  ? positions.start(entries.get(i + 1).getKeyNode())
                  : end(value),
              "");
        } else {
          splice(start - column, nextLine(end(entries.get(i))), "");
        }
      } else if (!edit(value, was.get(key), now.get(key))) {
        splice(start, end(value), block(Collections.singletonMap(key, now.get(key)), column));
      }
    }
    if (!added.isEmpty()) {
      insertLines(nextLine(end(mapping)), added, column);
    }
    return true;
  }

  private boolean sequence(SequenceNode sequence, List<Object> was, List<Object> now) {
    List<Node> items = sequence.getValue();
    int[] origins = ItemMatcher.origins(new ArrayList<>(was), new ArrayList<>(now), true);
    int column = column(dash(items.get(0)));
    if (!text.substring(dash(items.get(0)) - column, dash(items.get(0))).isBlank()) {
      return false;
    }
    int next = 0;
    for (int i = 0; i <= now.size(); i++) {
      int origin = i < now.size() ? origins[i] : items.size();
      if (origin < next) {
        int at = next == 0 ? dash(items.get(0)) - column : nextLine(end(items.get(next - 1)));
        insertLines(at, Collections.singletonList(now.get(i)), column);
        continue;
      }
      for (; next < origin; next++) {
        splice(dash(items.get(next)) - column, nextLine(end(items.get(next))), "");
      }
      if (i < now.size()) {
        Node item = items.get(next++);
        if (!edit(item, was.get(origin), now.get(i))) {
          splice(dash(item), end(item), block(Collections.singletonList(now.get(i)), column));
        }
      }
    }
    return true;
  }

  private static boolean isBlock(Node node) {
    return node instanceof CollectionNode<?> collection
        && collection.getFlowStyle() == FlowStyle.BLOCK;
  }

  /** The end of a node's last token, before any comments and blank lines. */
  private int end(Node node) {
    if (isBlock(node)) {
      List<?> parts = ((CollectionNode<?>) node).getValue();
      Object last = parts.get(parts.size() - 1);
      return last instanceof NodeTuple entry ? end(entry) : end((Node) last);
    }
    int end = positions.end(node);
    while (end > positions.start(node)
        && (text.charAt(end - 1) == '\n' || text.charAt(end - 1) == '\r')) {
      end--;
    }
    return end;
  }

  // An alias has its anchor's position, so the key says which line it is on.
  private int end(NodeTuple entry) {
    return Math.max(end(entry.getKeyNode()), end(entry.getValueNode()));
  }

  private int dash(Node item) {
    return Math.max(0, text.lastIndexOf('-', positions.start(item) - 1));
  }

  private int column(int offset) {
    return offset - text.lastIndexOf('\n', offset - 1) - 1;
  }

  private int nextLine(int offset) {
    int lineBreak = text.indexOf('\n', offset);
    return lineBreak < 0 ? text.length() : lineBreak + 1;
  }

  private String block(Object tree, int column) {
    String lines = YamlWriter.write(tree);
    return lines
        .substring(0, lines.length() - 1)
        .replaceAll("\n(?!\n)", "\n" + " ".repeat(column))
        .replace("\n", newline);
  }

  private void insertLines(int at, Object tree, int column) {
    splice(at, at, "");
    boolean lineOpen = !out.isEmpty() && out.charAt(out.length() - 1) != '\n';
    out.append(lineOpen ? newline : "").append(" ".repeat(column));
    out.append(block(tree, column)).append(newline);
  }

  // Splices come in the order of the text. One through an alias does not, and is caught afterwards.
  private void splice(int from, int to, String replacement) {
    out.append(text, copied, Math.max(copied, from)).append(replacement);
    copied = Math.max(copied, to);
  }
}

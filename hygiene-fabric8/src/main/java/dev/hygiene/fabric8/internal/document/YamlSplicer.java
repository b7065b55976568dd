package dev.hygiene.fabric8.internal.document;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.internal.yaml.YamlNodes;
import dev.hygiene.fabric8.internal.beans.JsonValues;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * Changes YAML text only where its values change, so that a Git diff shows just the edit.
 *
 * <p>It walks the parsed nodes beside the old and the new tree, copies the text up to each changed
 * value, and writes the new value there. With a new port, {@code port: 80 # public} becomes {@code
 * port: 81 # public}. A value that cannot be replaced where it is, such as a scalar that becomes a
 * list, has its whole entry written again.
 *
 * <p>The result is parsed again. If it does not equal the new tree, the whole document is written
 * from scratch, which loses its comments but never a value.
 */
final class YamlSplicer {
  private final YamlNodes<Node> nodes;
  private final YamlLayout layout;
  private final String text;
  private final String newline;
  private final StringBuilder out = new StringBuilder();
  private int copied;

  private YamlSplicer(DocumentText yaml) {
    this.nodes = yaml.nodes();
    this.layout = new YamlLayout(yaml);
    this.text = yaml.text();
    this.newline = newline(text);
  }

  /** The document's text, changed so that it reads as the tree. */
  static String rewrite(DocumentText yaml, @Nullable Object tree) {
    // The value of a block scalar (|) depends on what follows it, so an edit may change the value
    // before it. The second pass corrects that.
    DocumentText edited = spliced(spliced(yaml, tree), tree);
    // Splicing fails if only one of an anchor and its alias changes, because they share their text.
    return edited != null && JsonValues.same(edited.tree(), tree)
        ? edited.text()
        : YamlWriter.write(tree).replace("\n", newline(yaml.text()));
  }

  /** The document after one pass of edits; null if they cannot be made in its text. */
  private static @Nullable DocumentText spliced(
      @Nullable DocumentText yaml, @Nullable Object tree) {
    if (yaml == null || JsonValues.same(yaml.tree(), tree)) {
      return yaml;
    }
    if (!yaml.isYaml()) {
      return yaml.holdsJson() ? DocumentText.read(yaml.replacedBy(Json.write(tree))) : null;
    }
    YamlSplicer splicer = new YamlSplicer(yaml);
    if (!splicer.edit(yaml.nodes().root(), yaml.tree(), tree)) {
      return null;
    }
    splicer.copyTo(yaml.text().length());
    try {
      return DocumentText.read(splicer.out.toString());
    } catch (IllegalArgumentException broken) {
      return null;
    }
  }

  private static String newline(String text) {
    return text.contains("\r\n") ? "\r\n" : "\n";
  }

  /** Replaces a value in place. Returns false if the entry that holds it must be written again. */
  private boolean edit(Node node, @Nullable Object was, @Nullable Object now) {
    if (JsonValues.same(was, now)) {
      return true;
    }
    boolean block = (now instanceof Map || now instanceof List) && !Trees.isEmpty(now);
    if (YamlLayout.isBlock(node)) {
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
    if (!fits || layout.start(node) == layout.end(node)) {
      return false;
    }
    splice(layout.start(node), layout.end(node), YamlWriter.inline(now));
    return true;
  }

  private boolean mapping(MappingNode mapping, Map<String, Object> was, Map<String, Object> now) {
    List<NodeTuple> entries = mapping.getValue();
    boolean explicitKeys =
        entries.stream()
            .anyMatch(each -> text.startsWith("? ", layout.start(each.getKeyNode()) - 2));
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
    int column = layout.column(layout.start(entries.get(0).getKeyNode()));
    for (NodeTuple entry : entries) {
      Node keyNode = entry.getKeyNode();
      String key = nodes.key(keyNode);
      added.remove(key);
      if (was.containsKey(key) && !now.containsKey(key)) {
        remove(layout.start(keyNode), layout.end(entry));
      } else if (!edit(entry.getValueNode(), was.get(key), now.get(key))) {
        // Only the text after the key is replaced, so the key keeps its quotes. "k" is a
        // placeholder.
        int end = layout.end(entry);
        String lines = replacement(Collections.singletonMap("k", now.get(key)), column, end);
        splice(layout.end(keyNode), end, lines.substring("k".length()));
      }
    }
    if (!added.isEmpty()) {
      insertLines(layout.nextLine(layout.end(mapping)), added, column);
    }
    return true;
  }

  private boolean sequence(SequenceNode sequence, List<Object> was, List<Object> now) {
    List<Node> items = sequence.getValue();
    int[] origins = ItemMatcher.origins(new ArrayList<>(was), new ArrayList<>(now), true);
    int first = layout.dash(items.get(0));
    // No line can go before a list that starts on the line of its parent's dash.
    if (origins[0] < 0 && !layout.before(first).isBlank()) {
      return false;
    }
    int column = layout.column(first);
    int next = 0;
    for (int i = 0; i <= now.size(); i++) {
      int origin = i < now.size() ? origins[i] : items.size();
      if (origin < next) {
        int at = next == 0 ? first - column : layout.nextLine(layout.end(items.get(next - 1)));
        insertLines(at, Collections.singletonList(now.get(i)), column);
        continue;
      }
      for (; next < origin; next++) {
        remove(layout.dash(items.get(next)), layout.end(items.get(next)));
      }
      if (i < now.size()) {
        Node item = items.get(next++);
        if (!edit(item, was.get(origin), now.get(i))) {
          int end = layout.end(item);
          String lines = replacement(Collections.singletonList(now.get(i)), column, end);
          splice(layout.dash(item), end, lines);
        }
      }
    }
    return true;
  }

  /**
   * Removes the lines of an entry or an item. If a list's dash precedes it on its line, the next
   * entry moves up behind that dash.
   */
  private void remove(int start, int end) {
    copyTo(start);
    int lineStart = out.lastIndexOf("\n") + 1;
    int next = layout.nextLine(end);
    if (out.substring(lineStart).isBlank()) {
      out.setLength(lineStart);
      splice(start, next, "");
    } else {
      splice(start, layout.skipWhitespace(next), "");
    }
  }

  private void insertLines(int at, Object tree, int column) {
    copyTo(at);
    boolean lineOpen = !out.isEmpty() && out.charAt(out.length() - 1) != '\n';
    out.append(lineOpen ? newline : "").append(" ".repeat(column));
    out.append(block(tree, column, layout.endsBlockScalar(at, column))).append(newline);
  }

  /** The new lines for an entry or an item whose old text stops at the offset {@code end}. */
  private String replacement(Object tree, int column, int end) {
    return block(tree, column, layout.isLineBreak(end) && layout.endsBlockScalar(end, column));
  }

  private String block(Object tree, int column, boolean blockScalars) {
    String lines = blockScalars ? YamlWriter.write(tree) : YamlWriter.withoutBlockScalars(tree);
    return lines
        .substring(0, lines.length() - 1)
        .replaceAll("\n(?!\n)", "\n" + " ".repeat(column))
        .replace("\n", newline);
  }

  private void copyTo(int offset) {
    splice(offset, offset, "");
  }

  // Splices arrive in the order of the text. An edit through an alias may point backwards and give
  // wrong text, which rewrite() detects when it parses the result.
  private void splice(int from, int to, String replacement) {
    out.append(text, copied, Math.max(copied, from)).append(replacement);
    copied = Math.max(copied, to);
  }
}

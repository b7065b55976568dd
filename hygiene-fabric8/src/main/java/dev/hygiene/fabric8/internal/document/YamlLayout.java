package dev.hygiene.fabric8.internal.document;

import dev.hygiene.core.internal.yaml.YamlNodes;
import java.util.List;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.nodes.CollectionNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** Finds the offsets of values, list dashes, lines and columns in a YAML document's text. */
final class YamlLayout {
  private final String text;
  private final YamlNodes<Node> nodes;

  YamlLayout(DocumentText yaml) {
    this.text = yaml.text();
    this.nodes = yaml.nodes();
  }

  static boolean isBlock(Node node) {
    return node instanceof CollectionNode<?> collection
        && collection.getFlowStyle() == FlowStyle.BLOCK;
  }

  int start(Node node) {
    return nodes.start(node);
  }

  /** The end of a node's last token, before any comments and blank lines that follow it. */
  int end(Node node) {
    if (isBlock(node)) {
      List<?> parts = ((CollectionNode<?>) node).getValue();
      Object last = parts.get(parts.size() - 1);
      return last instanceof NodeTuple entry ? end(entry) : end((Node) last);
    }
    boolean ownsBlankLines =
        node instanceof ScalarNode scalar && scalar.getValue().endsWith("\n\n");
    int end = nodes.end(node);
    while (end > start(node) && text.charAt(end - 1) == '\n') {
      end -= text.startsWith("\r\n", end - 2) ? 2 : 1;
      if (ownsBlankLines) {
        break;
      }
    }
    return end;
  }

  // The parser gives an alias the position of its anchor, which may come before the key.
  int end(NodeTuple entry) {
    return Math.max(end(entry.getKeyNode()), end(entry.getValueNode()));
  }

  /** The offset of the dash before a list item. Comments may come between the two. */
  int dash(Node item) {
    int dash = text.lastIndexOf('-', start(item) - 1);
    while (dash > 0 && before(dash).contains("#")) {
      dash = text.lastIndexOf('-', lineStart(dash) + before(dash).indexOf('#'));
    }
    return Math.max(0, dash);
  }

  /** The text between the start of the line and the offset. */
  String before(int offset) {
    return text.substring(lineStart(offset), offset);
  }

  int column(int offset) {
    return offset - lineStart(offset);
  }

  int lineStart(int offset) {
    int firstLine = text.startsWith("\ufeff") ? 1 : 0;
    return Math.min(offset, Math.max(firstLine, text.lastIndexOf('\n', offset - 1) + 1));
  }

  int nextLine(int offset) {
    int lineBreak = text.indexOf('\n', offset);
    return lineBreak < 0 ? text.length() : lineBreak + 1;
  }

  int skipWhitespace(int offset) {
    int next = offset;
    while (next < text.length() && Character.isWhitespace(text.charAt(next))) {
      next++;
    }
    return next;
  }

  boolean isLineBreak(int offset) {
    return text.startsWith("\n", offset) || text.startsWith("\r\n", offset);
  }

  /**
   * Whether a block scalar ({@code |}) whose entry starts at the column would end at the offset. It
   * would not if a comment or a blank line that is indented further follows, because those would
   * become part of its value.
   */
  boolean endsBlockScalar(int offset, int column) {
    String gap = text.substring(offset, skipWhitespace(offset));
    return !gap.contains("\t") && !gap.contains(" ".repeat(column + 1));
  }
}

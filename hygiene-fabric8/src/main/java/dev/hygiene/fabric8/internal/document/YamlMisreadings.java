package dev.hygiene.fabric8.internal.document;

import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.beans.YamlReader;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * fabric8 reads an unquoted {@code on}, {@code ~} or {@code 0644} as text, and Kubernetes does not.
 * A DTO that fabric8 read then differs from its document, although the code changed nothing.
 */
final class YamlMisreadings {
  /** What fabric8 and Kubernetes both read as something other than text. */
  private static final Pattern JSON_LITERAL =
      Pattern.compile("|null|true|false|-?(0|[1-9][0-9]*)(\\.[0-9]*)?([eE][-+]?[0-9]+)?");

  private YamlMisreadings() {}

  /** Undoes, in place, the edits that only replace such a scalar with its characters as text. */
  static @Nullable Object undo(YamlReader.Document yaml, @Nullable Object edited) {
    Node root = yaml.root();
    return root == null ? edited : undo(root, yaml.tree(), edited);
  }

  private static @Nullable Object undo(Node node, @Nullable Object was, @Nullable Object now) {
    if (node instanceof MappingNode mapping) {
      for (NodeTuple entry : mapping.getValue()) {
        String key = ((ScalarNode) entry.getKeyNode()).getValue();
        Object value = Trees.get(now, key);
        if (value instanceof String || value instanceof Map || value instanceof List) {
          Object written = undo(entry.getValueNode(), Trees.get(was, key), value);
          Trees.map(now).put(key, written);
        }
      }
    } else if (node instanceof SequenceNode sequence
        && Trees.list(now).size() == sequence.getValue().size()) {
      List<Object> items = Trees.list(now);
      for (int i = 0; i < items.size(); i++) {
        items.set(i, undo(sequence.getValue().get(i), Trees.list(was).get(i), items.get(i)));
      }
    }
    boolean misread =
        node instanceof ScalarNode scalar
            && scalar.getValue().equals(now)
            && !JSON_LITERAL.matcher(scalar.getValue()).matches();
    return misread ? was : now;
  }
}

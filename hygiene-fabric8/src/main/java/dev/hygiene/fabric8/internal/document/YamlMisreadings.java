package dev.hygiene.fabric8.internal.document;

import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.internal.yaml.YamlNodes;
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
 * Undoes edits that are only a difference between two YAML readers. fabric8 reads an unquoted
 * {@code on}, {@code ~} or {@code 0644} as a string, and Kubernetes does not. So if fabric8 has
 * read {@code debug: on} into a DTO, the DTO holds "on" where the document means true. Without this
 * class, writing it back would change the line to {@code debug: "on"}.
 */
final class YamlMisreadings {
  /** The scalars that neither fabric8 nor Kubernetes reads as a string. */
  private static final Pattern JSON_LITERAL =
      Pattern.compile("|null|true|false|-?(0|[1-9][0-9]*)(\\.[0-9]*)?([eE][-+]?[0-9]+)?");

  private final YamlNodes<Node> nodes;

  private YamlMisreadings(YamlNodes<Node> nodes) {
    this.nodes = nodes;
  }

  /**
   * Restores, in place, each key and value that was only replaced by its own spelling as a string.
   */
  static @Nullable Object undo(DocumentText yaml, @Nullable Object edited) {
    return new YamlMisreadings(yaml.nodes()).undo(yaml.nodes().root(), yaml.tree(), edited);
  }

  private @Nullable Object undo(Node node, @Nullable Object was, @Nullable Object now) {
    if (node instanceof MappingNode mapping) {
      for (NodeTuple entry : mapping.getValue()) {
        String key = nodes.key(entry.getKeyNode());
        String spelling = ((ScalarNode) entry.getKeyNode()).getValue();
        if (Trees.map(now).containsKey(spelling) && !Trees.map(now).containsKey(key)) {
          Trees.map(now).put(key, Trees.map(now).remove(spelling));
        }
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

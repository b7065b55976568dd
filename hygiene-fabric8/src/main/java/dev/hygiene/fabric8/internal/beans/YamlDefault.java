package dev.hygiene.fabric8.internal.beans;

import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.internal.yaml.YamlScalars;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * Reads a declared default that fabric8 cannot, such as {@code [a, b]}. Stored restart hashes
 * depend on the result, so this must not follow kubectl as the reader of manifests does: here a key
 * is always text, a merge never replaces a key, and {@code !!str} is the only tag.
 */
final class YamlDefault {
  /** Text in a default, although kubectl may read it as a number: {@code 12e0004}, for one. */
  private static final Pattern NOT_A_NUMBER =
      Pattern.compile(
          ".*([eE][-+]?[0-9]{4,}|[xX]\\p{XDigit}{17,}|[oO][0-7]{23,}|[bB]([01]{65,}|[-+][01]+))");

  private final String text;

  private YamlDefault(String text) {
    this.text = text;
  }

  /** Throws a runtime exception if the text is not one YAML value. */
  static @Nullable Object read(String text) {
    List<Node> documents = new ArrayList<>(Fabric8Syntax.INSTANCE.yaml(text));
    documents.removeIf(root -> "".equals(Fabric8Syntax.INSTANCE.text(root)));
    if (documents.size() > 1) {
      throw new IllegalArgumentException("several documents");
    }
    return documents.isEmpty() ? Map.of() : new YamlDefault(text).tree(documents.get(0));
  }

  private @Nullable Object tree(Node node) {
    if (node.isRecursive()) {
      throw new IllegalArgumentException("an alias inside its own anchor");
    }
    if (node instanceof ScalarNode scalar) {
      int start = text.offsetByCodePoints(0, Fabric8Syntax.INSTANCE.start(scalar));
      boolean isText =
          !scalar.isPlain()
              || text.startsWith("!!str", start)
              || NOT_A_NUMBER.matcher(scalar.getValue().replace("_", "")).matches();
      return isText ? scalar.getValue() : YamlScalars.read(scalar.getValue());
    }
    if (node instanceof MappingNode mapping) {
      return map(mapping);
    }
    List<@Nullable Object> items = new ArrayList<>();
    ((SequenceNode) node).getValue().forEach(item -> items.add(tree(item)));
    return items;
  }

  private Map<String, Object> map(MappingNode mapping) {
    Map<String, Object> map = new LinkedHashMap<>();
    Set<String> keys = new HashSet<>();
    for (NodeTuple entry : mapping.getValue()) {
      if (!(entry.getKeyNode() instanceof ScalarNode key) || !keys.add(key.getValue())) {
        throw new IllegalArgumentException("a key that is repeated or is not text");
      }
      Object value = tree(entry.getValueNode());
      if (key.isPlain() && key.getValue().equals("<<")) {
        for (Object merged : value instanceof List<?> list ? list : Collections.singleton(value)) {
          Trees.map(merged).forEach(map::putIfAbsent);
        }
      } else {
        map.put(key.getValue(), value);
      }
    }
    return map;
  }
}

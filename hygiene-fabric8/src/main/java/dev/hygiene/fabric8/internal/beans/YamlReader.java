package dev.hygiene.fabric8.internal.beans;

import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Reads one YAML document, such as a default or a user's manifest, as Kubernetes does. */
public final class YamlReader {
  private static final int MAX_CODE_POINTS = 3 * 1024 * 1024;

  private final String text;
  private final YamlPositions positions;

  private YamlReader(String text, YamlPositions positions) {
    this.text = text;
    this.positions = positions;
  }

  /**
   * One parsed document.
   *
   * @param text what was read
   * @param root the top value; null if the text holds only comments
   * @param tree its values as maps, lists and scalars
   * @param positions where each node is in the text
   */
  public record Document(
      String text, @Nullable Node root, @Nullable Object tree, YamlPositions positions) {}

  /** Parses the text. An error gives the line but never a value, which may be secret. */
  public static Document read(String text) {
    if (text.length() > 2 * MAX_CODE_POINTS
        || text.codePointCount(0, text.length()) > MAX_CODE_POINTS) {
      throw refusal(Optional.empty(), "it has over 3 MiB of text. Split it.");
    }
    Node root = compose(text);
    if (root != null) {
      YamlExpansion.check(root);
    }
    YamlPositions positions = YamlPositions.in(text);
    Object tree = root == null ? Map.of() : new YamlReader(text, positions).tree(root);
    return new Document(text, root, tree, positions);
  }

  private static @Nullable Node compose(String text) {
    // The buffer holds all the text, because the parser copies its whole buffer each time that a
    // long scalar outgrows it.
    LoadSettings settings =
        LoadSettings.builder()
            .setBufferSize(text.length() + 1)
            .setCodePointLimit(MAX_CODE_POINTS)
            .build();
    List<Node> documents = new ArrayList<>();
    try {
      for (Node document : new Compose(settings).composeAllFromString(text)) {
        if (!(document instanceof ScalarNode scalar && scalar.getValue().isEmpty())) {
          documents.add(document);
        }
      }
    } catch (MarkedYamlEngineException e) {
      // The parser's own message quotes the line, which may hold a secret.
      throw refusal(
          e.getProblemMark(), "it is not valid YAML or JSON. Check the indentation and quotes.");
    } catch (YamlEngineException e) {
      throw refusal(Optional.empty(), "it has control characters or over 50 aliases. Remove them.");
    } catch (StackOverflowError e) {
      throw ObjectGraph.tooDeep("The document");
    }
    if (documents.size() > 1) {
      throw refusal(
          documents.get(1).getStartMark(), "a second one starts here. Pass one at a time.");
    }
    return documents.isEmpty() ? null : documents.get(0);
  }

  private @Nullable Object tree(Node node) {
    if (node instanceof ScalarNode scalar) {
      // The parser gives every scalar a tag, so only the text shows whether the user wrote !!str.
      boolean typed = scalar.isPlain() && !text.startsWith("!!str", positions.start(scalar));
      return typed ? YamlScalars.read(scalar.getValue()) : scalar.getValue();
    }
    if (node instanceof MappingNode mapping) {
      return map(mapping);
    }
    List<@Nullable Object> items = new ArrayList<>();
    for (Node item : ((SequenceNode) node).getValue()) {
      items.add(tree(item));
    }
    return items;
  }

  private Map<String, Object> map(MappingNode mapping) {
    Map<String, Object> map = new LinkedHashMap<>();
    Set<String> keys = new HashSet<>();
    for (NodeTuple entry : mapping.getValue()) {
      if (!(entry.getKeyNode() instanceof ScalarNode key) || !keys.add(key.getValue())) {
        throw refusal(
            entry.getKeyNode().getStartMark(), "this key is repeated or is not text. Remove it.");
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

  static IllegalArgumentException refusal(Optional<Mark> mark, String problemAndFix) {
    String place =
        mark.map(at -> ", line " + (at.getLine() + 1) + ", column " + (at.getColumn() + 1))
            .orElse("");
    return new IllegalArgumentException("The document" + place + ": " + problemAndFix);
  }
}

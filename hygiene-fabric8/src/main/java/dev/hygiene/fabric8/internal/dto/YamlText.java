package dev.hygiene.fabric8.internal.dto;

import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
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

/** One YAML document, parsed with the position of each value in its text. */
final class YamlText {
  /** More values than fit in the server's largest request; only aliases can multiply to it. */
  private static final int MAX_VALUES = 2_000_000;

  /** What fabric8 and Kubernetes both read as something other than text. */
  private static final Pattern JSON_LITERAL =
      Pattern.compile("|null|true|false|-?(0|[1-9][0-9]*)(\\.[0-9]*)?([eE][-+]?[0-9]+)?");

  private final String text;
  private final boolean hasTags;

  /** The parser counts code points; these are the ones that take two chars. */
  private final int[] surrogatePairs;

  private final @Nullable Node root;
  private final @Nullable Object tree;
  private int values;

  YamlText(String text) {
    this.text = text;
    int[] codePoints = text.codePoints().toArray();
    this.surrogatePairs =
        IntStream.range(0, codePoints.length)
            .filter(i -> Character.isSupplementaryCodePoint(codePoints[i]))
            .toArray();
    this.hasTags = text.contains("!!str");
    this.root = compose(text);
    this.tree = root == null ? Map.of() : tree(root, 1);
  }

  String text() {
    return text;
  }

  /** The top value; null if the text holds only comments. */
  @Nullable Node root() {
    return root;
  }

  @Nullable Object tree() {
    return tree;
  }

  /**
   * Undoes, in place, the edits that only replace an unquoted {@code on}, {@code ~} or {@code 0644}
   * with the same characters as text. They are not the code's: fabric8 reads these as text.
   */
  @Nullable Object withoutMisreadings(@Nullable Object edited) {
    return root == null ? edited : withoutMisreadings(root, tree, edited);
  }

  private static @Nullable Object withoutMisreadings(
      Node node, @Nullable Object was, @Nullable Object now) {
    if (node instanceof MappingNode mapping) {
      for (NodeTuple entry : mapping.getValue()) {
        String key = ((ScalarNode) entry.getKeyNode()).getValue();
        Object value = Trees.get(now, key);
        if (value instanceof String || value instanceof Map || value instanceof List) {
          Object written = withoutMisreadings(entry.getValueNode(), Trees.get(was, key), value);
          Trees.map(now).put(key, written);
        }
      }
    } else if (node instanceof SequenceNode sequence
        && Trees.list(now).size() == sequence.getValue().size()) {
      List<Object> items = Trees.list(now);
      for (int i = 0; i < items.size(); i++) {
        items.set(
            i,
            withoutMisreadings(sequence.getValue().get(i), Trees.list(was).get(i), items.get(i)));
      }
    }
    boolean misread =
        node instanceof ScalarNode scalar
            && scalar.getValue().equals(now)
            && !JSON_LITERAL.matcher(scalar.getValue()).matches();
    return misread ? was : now;
  }

  /** Where a node starts in the text. */
  int start(Node node) {
    return offset(node.getStartMark());
  }

  /** Where a node ends in the text. A block ends only where the next token starts. */
  int end(Node node) {
    return offset(node.getEndMark());
  }

  private int offset(Optional<Mark> mark) {
    int index = mark.orElseThrow().getIndex();
    int found = Arrays.binarySearch(surrogatePairs, index);
    return index + (found < 0 ? -found - 1 : found);
  }

  private static @Nullable Node compose(String text) {
    List<Node> documents = new ArrayList<>();
    try {
      for (Node document : new Compose(LoadSettings.builder().build()).composeAllFromString(text)) {
        if (!(document instanceof ScalarNode scalar && scalar.getValue().isEmpty())) {
          documents.add(document);
        }
      }
    } catch (MarkedYamlEngineException e) {
      // The parser's own message quotes the line, which may hold a secret.
      throw refusal(
          e.getProblemMark(), "it is not valid YAML or JSON. Check the indentation and quotes.");
    } catch (YamlEngineException e) {
      throw refusal(
          Optional.empty(),
          "it has control characters, over 3 MiB of text or over 50 aliases. Remove them.");
    } catch (StackOverflowError e) {
      throw ObjectGraph.tooDeep("The document");
    }
    if (documents.size() > 1) {
      throw refusal(
          documents.get(1).getStartMark(), "a second one starts here. Pass one at a time.");
    }
    return documents.isEmpty() ? null : documents.get(0);
  }

  private @Nullable Object tree(Node node, int depth) {
    if (++values > MAX_VALUES) {
      throw refusal(node.getStartMark(), "its aliases expand too far. Spell the values out.");
    }
    if (node instanceof ScalarNode scalar) {
      // The parser tags every scalar, so only the text shows whether the user did.
      boolean typed = scalar.isPlain() && !(hasTags && text.startsWith("!!str", start(scalar)));
      return typed ? YamlScalars.read(scalar.getValue()) : scalar.getValue();
    }
    if (depth > ObjectGraph.MAX_DEPTH) {
      throw ObjectGraph.tooDeep("The document");
    }
    if (node instanceof MappingNode mapping) {
      return map(mapping, depth);
    }
    List<@Nullable Object> items = new ArrayList<>();
    for (Node item : ((SequenceNode) node).getValue()) {
      items.add(tree(item, depth + 1));
    }
    return items;
  }

  private Map<String, Object> map(MappingNode mapping, int depth) {
    Map<String, Object> map = new LinkedHashMap<>();
    Set<String> keys = new HashSet<>();
    for (NodeTuple entry : mapping.getValue()) {
      if (!(entry.getKeyNode() instanceof ScalarNode key) || !keys.add(key.getValue())) {
        throw refusal(
            entry.getKeyNode().getStartMark(), "this key is repeated or is not text. Remove it.");
      }
      Object value = tree(entry.getValueNode(), depth + 1);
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

  private static IllegalArgumentException refusal(Optional<Mark> mark, String problemAndCure) {
    String place =
        mark.map(at -> ", line " + (at.getLine() + 1) + ", column " + (at.getColumn() + 1))
            .orElse("");
    return new IllegalArgumentException("The document" + place + ": " + problemAndCure);
  }
}

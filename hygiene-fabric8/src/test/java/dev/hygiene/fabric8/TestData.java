package dev.hygiene.fabric8;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.CollectionNode;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * Reads and writes recorded test data as trees of maps and lists. It uses none of the library's
 * code, so that a bug in the library cannot change what a recording means.
 */
final class TestData {
  static final KubernetesSerialization JSON = new KubernetesSerialization();

  private TestData() {}

  /** The text of a test resource, by its path below this package. */
  static String resource(String path) {
    try (InputStream in = requireNonNull(TestData.class.getResourceAsStream(path), path)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Map<String, Object> parse(String yaml) {
    return map(new Yaml().load(yaml));
  }

  /** YAML with one line for each entry down to this depth, and JSON-like flow style below it. */
  static String print(Object tree, int blockDepth) {
    DumperOptions options = new DumperOptions();
    options.setDefaultFlowStyle(FlowStyle.FLOW);
    options.setWidth(110);
    Yaml yaml = new Yaml(options);
    Node root = yaml.represent(tree);
    useBlockStyle(root, blockDepth);
    var text = new StringWriter();
    yaml.serialize(root, text);
    return text.toString();
  }

  private static void useBlockStyle(Node node, int depth) {
    if (depth > 0 && node instanceof CollectionNode<?> collection) {
      collection.setFlowStyle(FlowStyle.BLOCK);
      if (node instanceof MappingNode mapping) {
        mapping.getValue().forEach(entry -> useBlockStyle(entry.getValueNode(), depth - 1));
      } else if (node instanceof SequenceNode sequence) {
        sequence.getValue().forEach(item -> useBlockStyle(item, depth - 1));
      }
    }
  }

  /** The tree of any value that can be written as JSON; null for null. */
  static Map<String, Object> tree(Object value) {
    return value == null ? null : map(JSON.unmarshal(JSON.asJson(value), Map.class));
  }

  /** An object in fabric8's class for its kind, or a generic one if fabric8 has no such class. */
  static HasMetadata object(Object tree) {
    return JSON.unmarshal(JSON.asJson(tree));
  }

  /** The value as a map; an empty one for null. */
  @SuppressWarnings("unchecked")
  static Map<String, Object> map(Object value) {
    return value == null ? Map.of() : (Map<String, Object>) value;
  }

  /** The value as a list of maps; an empty one for null. */
  static List<Map<String, Object>> maps(Object value) {
    return value == null ? List.of() : ((List<?>) value).stream().map(TestData::map).toList();
  }

  /** The value as a list of strings; an empty one for null. */
  static List<String> strings(Object value) {
    return value == null ? List.of() : ((List<?>) value).stream().map(String::valueOf).toList();
  }

  /** The value beneath these keys; null if one is missing. */
  static Object get(Object tree, String... keys) {
    Object value = tree;
    for (String key : keys) {
      value = map(value).get(key);
    }
    return value;
  }

  /** Applies a JSON merge patch: maps are merged, null removes a key, and all else replaces. */
  static Map<String, Object> merge(Object base, Object patch) {
    Map<String, Object> result = new LinkedHashMap<>(base instanceof Map ? map(base) : Map.of());
    map(patch)
        .forEach(
            (key, value) ->
                result.compute(key, (k, old) -> value instanceof Map ? merge(old, value) : value));
    return result;
  }

  /** The JSON merge patch that turns one tree into the other. */
  static Map<String, Object> diff(Object from, Object to) {
    Map<String, Object> patch = new LinkedHashMap<>();
    map(from).keySet().stream()
        .filter(key -> !map(to).containsKey(key))
        .forEach(key -> patch.put(key, null));
    map(to)
        .forEach(
            (key, value) -> {
              Object old = map(from).get(key);
              if (!Objects.equals(old, value)) {
                patch.put(
                    key, old instanceof Map && value instanceof Map ? diff(old, value) : value);
              }
            });
    return patch;
  }

  /** Each scalar of a tree by its path, such as {@code .spec.ports[0].port}. */
  static Map<String, String> leaves(Object tree) {
    Map<String, String> leaves = new TreeMap<>();
    addLeaves("", tree, leaves);
    return leaves;
  }

  private static void addLeaves(String path, Object value, Map<String, String> leaves) {
    if (value instanceof Map<?, ?> map && !map.isEmpty()) {
      map.forEach((key, child) -> addLeaves(path + "." + key, child, leaves));
    } else if (value instanceof List<?> list && !list.isEmpty()) {
      for (int i = 0; i < list.size(); i++) {
        addLeaves(path + "[" + i + "]", list.get(i), leaves);
      }
    } else {
      leaves.put(path, value instanceof String ? "'" + value + "'" : String.valueOf(value));
    }
  }
}

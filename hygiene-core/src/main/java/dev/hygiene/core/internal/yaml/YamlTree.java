package dev.hygiene.core.internal.yaml;

import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns YAML nodes into the maps, lists and scalars that kubectl would send as JSON. */
final class YamlTree<N> {
  static final String RENDER_TEMPLATE = "If it is a template, render it first.";

  /** Looks like indentation or like nothing, as in text from a web page, but YAML keeps it. */
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Zs}\\u200b\\ufeff]");

  private final YamlNodes<N> nodes;
  private final Syntax<N> syntax;
  private final Set<Path> respelled = new HashSet<>();

  private YamlTree(YamlNodes<N> nodes) {
    this.nodes = nodes;
    this.syntax = nodes.syntax;
  }

  static <N> Document<N> read(YamlNodes<N> nodes) {
    YamlTree<N> reader = new YamlTree<>(nodes);
    N root = nodes.root();
    return new Document<>(
        reader.tree(root, Path.ROOT), reader.respelled, nodes.start(root), nodes.end(root), nodes);
  }

  private @Nullable Object tree(N node, Path path) {
    String text = syntax.text(node);
    if (text != null) {
      return scalar(node, text, path);
    }
    if (syntax.isMapping(node)) {
      Map<String, Object> map = new LinkedHashMap<>();
      putEntries(node, path, map);
      return map;
    }
    List<@Nullable Object> items = new ArrayList<>();
    for (N item : syntax.children(node)) {
      items.add(tree(item, path.child(new Step.Index(items.size()))));
    }
    return items;
  }

  private @Nullable Object scalar(N node, String text, Path path) {
    Object read = interpret(node, text, path, nodes::value);
    Object value = read instanceof Double number ? YamlScalars.wholeIfPossible(number) : read;
    if (value == null || value instanceof String || value.toString().equals(text)) {
      respelled.remove(path);
    } else {
      respelled.add(path);
    }
    return value;
  }

  private void putEntries(N mapping, Path path, Map<String, Object> map) {
    Set<String> keys = new HashSet<>();
    List<N> children = syntax.children(mapping);
    for (int i = 0; i < children.size(); i += 2) {
      N keyNode = children.get(i);
      String text = syntax.text(keyNode);
      if (text == null) {
        throw refusal(keyNode, path, "this key is not text. " + RENDER_TEMPLATE);
      }
      if (text.equals("<<") && syntax.isPlain(keyNode)) {
        merge(keyNode, children.get(i + 1), path, map);
        continue;
      }
      String key = String.valueOf(interpret(keyNode, text, path, nodes::key));
      if (!keys.add(key)) {
        throw refusal(
            keyNode,
            path.field(key),
            "this key is repeated. Keep one, or put --- between two objects.");
      }
      map.put(key, tree(children.get(i + 1), path.field(key)));
    }
  }

  // Unlike the YAML specification, kubectl lets a merge replace the keys that come before it. Of
  // several merged maps, the first wins.
  private void merge(N key, N value, Path path, Map<String, Object> map) {
    boolean several = syntax.text(value) == null && !syntax.isMapping(value);
    List<N> sources = several ? syntax.children(value) : List.of(value);
    for (int i = sources.size() - 1; i >= 0; i--) {
      if (!syntax.isMapping(sources.get(i))) {
        throw refusal(key, path, "<< merges only maps. Give it an alias such as *name.");
      }
      putEntries(sources.get(i), path, map);
    }
  }

  private @Nullable Object interpret(
      N scalar, String text, Path path, Function<N, @Nullable Object> meaning) {
    if (syntax.isPlain(scalar) && INVISIBLE.matcher(text).lookingAt()) {
      throw refusal(
          scalar,
          path,
          "there is a no-break space or an invisible character. Remove it, or use plain spaces.");
    }
    try {
      return meaning.apply(scalar);
    } catch (IllegalArgumentException e) {
      throw refusal(scalar, path, String.valueOf(e.getMessage()));
    }
  }

  private IllegalArgumentException refusal(N node, Path path, String problemAndCure) {
    return nodes.manifest.refusal(nodes.start(node), path, problemAndCure);
  }
}

package dev.hygiene.core.internal.yaml;

import java.util.IdentityHashMap;
import java.util.List;

/**
 * Measures how large a YAML document would be with its aliases expanded, without expanding them. A
 * few lines in which each list refers twice to the one before can expand to billions of values.
 */
final class YamlExpansion<N> {
  /** More values than fit in the API server's largest request, so only aliases can reach it. */
  private static final int MAX_VALUES = 2_000_000;

  private static final int CHARACTERS_PER_VALUE = 64;

  /** Jackson 3's own limit on nested objects and lists. */
  private static final int MAX_DEPTH = 500;

  static final String TOO_DEEP =
      "it is nested more than %d deep, or has aliases inside their own anchors. Flatten it."
          .formatted(MAX_DEPTH);

  /** How many values a node expands to, and how many levels of maps and lists it has. */
  private record Extent(long values, int height) {}

  private final YamlNodes<N> nodes;
  private final IdentityHashMap<N, Extent> measured = new IdentityHashMap<>();

  private YamlExpansion(YamlNodes<N> nodes) {
    this.nodes = nodes;
  }

  /** Refuses a document that would expand to too many values, or too deep. */
  static <N> void check(YamlNodes<N> nodes) {
    new YamlExpansion<>(nodes).measure(nodes.root(), 0);
  }

  private Extent measure(N node, int enclosing) {
    String text = nodes.syntax.text(node);
    if (text != null) {
      return new Extent(1 + text.length() / CHARACTERS_PER_VALUE, 0);
    }
    Extent known = measured.get(node);
    if (enclosing + (known == null ? 1 : known.height()) > MAX_DEPTH) {
      throw nodes.manifest.refusal(nodes.start(node), TOO_DEEP);
    }
    if (known != null) {
      return known;
    }
    List<N> children = nodes.syntax.children(node);
    // A key counts only by its length.
    long values = 1L - (nodes.syntax.isMapping(node) ? children.size() / 2 : 0);
    int height = 0;
    for (N child : children) {
      Extent extent = measure(child, enclosing + 1);
      values += extent.values();
      height = Math.max(height, extent.height());
      if (values > MAX_VALUES) {
        throw nodes.manifest.refusal(
            nodes.start(node), "its aliases expand too far. Spell the values out.");
      }
    }
    Extent extent = new Extent(values, height + 1);
    measured.put(node, extent);
    return extent;
  }
}

package dev.hygiene.core.internal.yaml;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A JSON parser, and a YAML parser whose nodes have the type {@code N}. The YAML parser only finds
 * the structure; what a scalar, a key or a merge means is decided in this package. Its indexes
 * count code points.
 */
public interface Syntax<N> {
  /** The maps and lists of a JSON text; null if it is not JSON. */
  @Nullable Object json(String text);

  /**
   * The top node of each YAML document in the text. An alias is the same node as its anchor.
   *
   * @throws Malformed if the text is not YAML
   */
  List<N> yaml(String text);

  /** The index at which a node starts, with its anchor and tag. */
  int start(N node);

  /** The index at which a node ends. */
  int end(N node);

  /** A scalar's text; null for a mapping or a sequence. */
  @Nullable String text(N node);

  /** Whether a node is a scalar without quotes that is not a block. */
  boolean isPlain(N node);

  /** Whether a node is a mapping. */
  boolean isMapping(N node);

  /** A sequence's items, or a mapping's keys and values in turn. A scalar has none. */
  List<N> children(N node);

  /** Where the YAML parser gave up. Its own message quotes the line, which may hold a secret. */
  final class Malformed extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int index;

    /** A failure at this index. */
    public Malformed(int index) {
      this.index = index;
    }
  }
}

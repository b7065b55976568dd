package dev.hygiene.core.internal.tree;

import org.jspecify.annotations.Nullable;

/**
 * Takes a tree part by part, so that one reader can either copy an object or only fingerprint it.
 */
public interface TreeSink {
  /** Starts a map's keys and values, starts a list's items, or ends either. */
  enum Bracket {
    MAP,
    LIST,
    END
  }

  /** Appends a bracket. */
  void bracket(Bracket bracket);

  /** Appends a key, or a value that is text. */
  void text(String text);

  /** Appends a number, a boolean or null. */
  void scalar(@Nullable Object scalar);

  /** Appends any value, with its maps in their own order. */
  default void value(@Nullable Object value) {
    if (value instanceof String text) {
      text(text);
    } else if (Trees.isMap(value)) {
      bracket(Bracket.MAP);
      for (var entry : Trees.map(value).entrySet()) {
        text(entry.getKey());
        value(entry.getValue());
      }
      bracket(Bracket.END);
    } else if (Trees.isList(value)) {
      bracket(Bracket.LIST);
      for (Object item : Trees.list(value)) {
        value(item);
      }
      bracket(Bracket.END);
    } else {
      scalar(value);
    }
  }
}

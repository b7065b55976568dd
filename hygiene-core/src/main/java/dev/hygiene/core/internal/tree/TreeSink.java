package dev.hygiene.core.internal.tree;

/** Takes a tree without nulls, part by part. */
public interface TreeSink {
  /** Stands before a map's keys and values, before a list's items, or after either. */
  enum Mark {
    MAP,
    LIST,
    END
  }

  /** Appends a mark. */
  void add(Mark mark);

  /** Appends a key, or a value that is text. */
  void add(String text);

  /** Appends a boxed primitive. */
  void addScalar(Object scalar);
}

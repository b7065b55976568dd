package dev.hygiene.core.internal.tree;

import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One step of a {@link Path}. */
public sealed interface Step {
  /** A field of an object, or a key of a map. */
  record Field(String name) implements Step {}

  /** The item of a keyed list that has these values. */
  record Key(Map<String, Object> fields) implements Step {
    /** Whether the item has each of the key's values. */
    public boolean identifies(@Nullable Object item) {
      Map<String, Object> values = Trees.map(item);
      return fields.entrySet().stream()
          .allMatch(f -> Objects.equals(f.getValue(), Trees.scalar(values.get(f.getKey()))));
    }

    // Written by hand because a record's generated equals and hashCode are slow before the JIT
    // compiles their callers.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key && fields.equals(key.fields);
    }

    @Override
    public int hashCode() {
      return fields.hashCode();
    }
  }

  /** A member of a set. */
  record Member(@Nullable Object value) implements Step {}

  /** A position in a list. */
  record Index(int position) implements Step {}

  /** In a pattern, any one step. */
  record Any() implements Step {}
}

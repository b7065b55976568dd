package dev.hygiene.fabric8.internal.model;

import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.beans.Accessor;
import dev.hygiene.fabric8.internal.beans.Beans;
import java.util.Collection;
import java.util.Iterator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a value that is too large, too deep or cyclic. Its size is found without copying it, by
 * counting text, keys and items, each of which takes at least as much room in JSON. The errors'
 * messages follow the name of the object.
 */
final class Limits {
  /** Well above the 3 MiB that the API server accepts. */
  static final int MAX_CHARACTERS = 8 << 20;

  private int depth;
  private long room;

  private Limits(long limit) {
    this.room = limit;
  }

  /**
   * Runs the serializer on a value, unless its JSON is sure to have more characters than there is
   * room for.
   */
  static <R> R serialize(Object value, long room, Supplier<R> serializer) {
    if (exceeds(value, room)) {
      throw tooLarge();
    }
    try {
      return serializer.get();
    } catch (RuntimeException e) {
      throw unwritable(e);
    }
  }

  static IllegalArgumentException tooLarge() {
    return new IllegalArgumentException(
        "is larger than 8 MiB, and the API server accepts at most 3 MiB. Split its data among several objects.");
  }

  static IllegalArgumentException unwritable(@Nullable Throwable cause) {
    return new IllegalArgumentException(
        "cannot be written as JSON. Check that it holds no cycle and is nested less than %d levels deep."
            .formatted(Trees.MAX_DEPTH),
        cause);
  }

  private static boolean exceeds(Object value, long limit) {
    try {
      Limits counter = new Limits(limit);
      counter.visit(value);
      return counter.room < 0;
    } catch (RuntimeException unreadable) {
      // The client's own serialization may know better, and reports what is wrong if it does not.
      return false;
    }
  }

  private void visit(@Nullable Object value) {
    room -= 1 + (value instanceof String text ? text.length() : 0);
    room -= value instanceof byte[] bytes ? bytes.length : 0;
    if (value == null || value instanceof String || value instanceof Number || room < 0) {
      return;
    }
    if (++depth > Trees.MAX_DEPTH) {
      throw new IllegalArgumentException("too deep, or cyclic");
    }
    if (Trees.isMap(value)) {
      visitAll(Trees.map(value).keySet());
      visitAll(Trees.map(value).values());
    } else if (value instanceof Collection<?> items) {
      visitAll(items);
    } else {
      for (Accessor property : Beans.MAPPER.type(value.getClass()).accessors()) {
        Object held = property.get(value);
        if (held != null) {
          visit(held);
        }
      }
    }
    depth--;
  }

  private void visitAll(Collection<?> values) {
    for (Iterator<?> each = values.iterator(); room >= 0 && each.hasNext(); ) {
      visit(each.next());
    }
  }
}

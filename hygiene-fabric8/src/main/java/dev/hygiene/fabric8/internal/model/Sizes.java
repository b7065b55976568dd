package dev.hygiene.fabric8.internal.model;

import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.beans.Accessor;
import dev.hygiene.fabric8.internal.beans.Beans;
import java.util.Collection;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Finds that a value is too large without copying it. It counts text, keys and items, each of which
 * takes at least as much in JSON, and stops as soon as they are past the limit.
 */
final class Sizes {
  private int depth;
  private long room;

  private Sizes(long limit) {
    this.room = limit;
  }

  /** Whether the value's JSON is sure to have more characters than the limit. */
  static boolean exceeds(Object value, long limit) {
    try {
      Sizes sizes = new Sizes(limit);
      sizes.visit(value);
      return sizes.room < 0;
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

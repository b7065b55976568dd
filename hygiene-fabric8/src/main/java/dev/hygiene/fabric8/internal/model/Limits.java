package dev.hygiene.fabric8.internal.model;

import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.beans.Accessor;
import dev.hygiene.fabric8.internal.beans.Beans;
import dev.hygiene.fabric8.internal.beans.UnregisteredClassException;
import java.util.Collection;
import java.util.Iterator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Rejects a value that is too large, too deep or cyclic. It finds a lower bound for the size
 * without serializing, by counting characters, keys and items. The error messages are written to
 * follow the object's name.
 */
final class Limits {
  /** Well above the 3 MiB that the API server accepts. */
  static final int MAX_CHARACTERS = 8 << 20;

  private int depth;
  private long remaining;

  private Limits(long limit) {
    this.remaining = limit;
  }

  /**
   * Runs the serializer on a value, unless its JSON is sure to be longer than the given number of
   * characters.
   */
  static <R> R serialize(Object value, long remaining, Supplier<R> serializer) {
    if (exceeds(value, remaining)) {
      throw tooLarge();
    }
    try {
      return serializer.get();
    } catch (RuntimeException e) {
      throw unwritable(e);
    }
  }

  /** One of these errors, with the object's name before it. */
  static IllegalArgumentException about(ObjectRef object, IllegalArgumentException error) {
    return new IllegalArgumentException(object + " " + error.getMessage(), error);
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
      return counter.remaining < 0;
    } catch (UnregisteredClassException e) {
      throw new IllegalArgumentException("cannot be read: " + e.getMessage(), e);
    } catch (RuntimeException unreadable) {
      // The client's serialization may still handle the value, and reports the error if it cannot.
      return false;
    }
  }

  private void visit(@Nullable Object value) {
    remaining -= 1 + (value instanceof String text ? text.length() : 0);
    remaining -= value instanceof byte[] bytes ? bytes.length : 0;
    if (value == null || value instanceof String || value instanceof Number || remaining < 0) {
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
    for (Iterator<?> each = values.iterator(); remaining >= 0 && each.hasNext(); ) {
      visit(each.next());
    }
  }
}

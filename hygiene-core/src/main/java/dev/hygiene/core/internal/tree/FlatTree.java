package dev.hygiene.core.internal.tree;

import dev.hygiene.core.internal.tree.TreeSink.Mark;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A tree without nulls, as the sequence of its parts. That is the cheapest copy there is. */
public final class FlatTree implements TreeSink {
  private Object[] parts = new Object[64];
  private int size;
  private int next;

  private boolean holdsEmptyText;
  private boolean holdsEmptyList;

  @Override
  public void add(Mark mark) {
    holdsEmptyList |= mark == Mark.END && parts[size - 1] == Mark.LIST;
    append(mark);
  }

  @Override
  public void add(String text) {
    holdsEmptyText |= text.isEmpty();
    append(text);
  }

  @Override
  public void addScalar(Object scalar) {
    append(scalar);
  }

  private void append(Object part) {
    if (size == parts.length) {
      parts = Arrays.copyOf(parts, size * 4);
    }
    parts[size++] = part;
  }

  /** Whether any text in it is empty. */
  public boolean holdsEmptyText() {
    return holdsEmptyText;
  }

  /** Whether any list in it is empty. */
  public boolean holdsEmptyList() {
    return holdsEmptyList;
  }

  /** Adds it to a spelling. */
  public void spell(Spelling spelling) {
    for (int i = 0; i < size; i++) {
      if (parts[i] instanceof String text) {
        spelling.add(text);
      } else if (parts[i] instanceof Mark mark) {
        spelling.add(mark);
      } else {
        spelling.addScalar(parts[i]);
      }
    }
  }

  /** Whether these are the parts of the tree, in its order. */
  public boolean isOf(Object tree) {
    next = 0;
    return continuesWith(tree);
  }

  private boolean continuesWith(@Nullable Object value) {
    Object part = parts[next++];
    if (part == Mark.MAP && Trees.isMap(value)) {
      for (var entry : Trees.map(value).entrySet()) {
        if (!entry.getKey().equals(parts[next++]) || !continuesWith(entry.getValue())) {
          return false;
        }
      }
    } else if (part == Mark.LIST && Trees.isList(value)) {
      for (Object item : Trees.list(value)) {
        if (!continuesWith(item)) {
          return false;
        }
      }
    } else {
      return part.equals(value);
    }
    return parts[next++] == Mark.END;
  }

  /** A new tree. Of two equal keys the later one counts. */
  public Object build() {
    next = 0;
    return value();
  }

  private Object value() {
    Object part = parts[next++];
    if (part == Mark.MAP) {
      Map<String, Object> map = new LinkedHashMap<>(8);
      while (parts[next] != Mark.END) {
        map.put((String) parts[next++], value());
      }
      next++;
      return map;
    }
    if (part == Mark.LIST) {
      List<Object> list = new ArrayList<>();
      while (parts[next] != Mark.END) {
        list.add(value());
      }
      next++;
      return list;
    }
    return part;
  }
}

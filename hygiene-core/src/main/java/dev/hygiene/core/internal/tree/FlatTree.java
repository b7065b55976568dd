package dev.hygiene.core.internal.tree;

import dev.hygiene.core.internal.tree.TreeSink.Mark;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A tree without nulls, as the sequence of its parts. That is the cheapest copy there is. */
public final class FlatTree implements TreeSink {
  private Object[] parts = new Object[64];
  private int size;
  private int next;

  private boolean holdsEmptyText;

  @Override
  public void add(Mark mark) {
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

  /** Its {@link Spelling}. */
  public String spelling() {
    Spelling spelling = new Spelling();
    for (int i = 0; i < size; i++) {
      if (parts[i] instanceof String text) {
        spelling.add(text);
      } else if (parts[i] instanceof Mark mark) {
        spelling.add(mark);
      } else {
        spelling.addScalar(parts[i]);
      }
    }
    return spelling.text("");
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

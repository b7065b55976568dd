package dev.hygiene.core.internal.tree;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A tree without nulls, as the sequence of its parts. That is the cheapest copy there is, and most
 * copies are only ever spelled.
 */
public final class FlatTree {
  /** Stands before a map's keys and values, before a list's items, or after either. */
  public enum Mark {
    MAP('{'),
    LIST('['),
    END(']');

    private final char sign;

    Mark(char sign) {
      this.sign = sign;
    }
  }

  private Object[] parts = new Object[64];
  private int size;
  private int next;

  /** Appends a mark, a key, or an immutable leaf. */
  public void add(Object part) {
    if (size == parts.length) {
      parts = Arrays.copyOf(parts, size * 4);
    }
    parts[size++] = part;
  }

  /** Whether any text in it is empty. */
  public boolean holdsEmptyText() {
    for (int i = 0; i < size; i++) {
      if (parts[i] instanceof String text && text.isEmpty()) {
        return true;
      }
    }
    return false;
  }

  /** Like {@link Fingerprint#spelling}, with maps in the order given. */
  public String spelling() {
    StringBuilder out = new StringBuilder(size * 12).append('~');
    for (int i = 0; i < size; i++) {
      if (parts[i] instanceof Mark mark) {
        out.append(mark.sign);
      } else {
        Fingerprint.writeLeaf(parts[i], out);
      }
    }
    return out.toString();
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

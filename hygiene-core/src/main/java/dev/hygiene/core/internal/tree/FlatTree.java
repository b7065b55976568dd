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

  /** A length below this takes one character, and a greater one this and four more. */
  private static final char LONG_TEXT = '<';

  private static final char NO_TEXT = '=';

  /** Of a number or a boolean, with all that stands before it. */
  private static final int LONGEST_SCALAR = 32;

  private Object[] parts = new Object[64];
  private int size;
  private int next;
  private int characters;
  private boolean holdsEmptyText;

  /** Appends a mark. */
  public void add(Mark mark) {
    characters++;
    append(mark);
  }

  /** Appends a key, or a value that is text. */
  public void add(String text) {
    int length = text.length();
    characters += length + (length < LONG_TEXT ? 1 : 5);
    holdsEmptyText |= length == 0;
    append(text);
  }

  /** Appends a boxed primitive. */
  public void addScalar(Object scalar) {
    characters += LONGEST_SCALAR;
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

  /** Text that only this tree gives, with maps in this order. An empty list is {@code []}. */
  public String spelling() {
    // A StringBuilder takes twice as long, and this is a third of a quiet call.
    char[] out = new char[characters];
    int end = 0;
    for (int i = 0; i < size; i++) {
      Object part = parts[i];
      if (part instanceof String text) {
        end = write(text, out, end);
      } else if (part instanceof Mark mark) {
        out[end++] = mark.sign;
      } else {
        out[end++] = NO_TEXT;
        end = write(part.toString(), out, end);
      }
    }
    return new String(out, 0, end);
  }

  private static int write(String text, char[] out, int start) {
    int length = text.length();
    int next = start;
    out[next++] = (char) Math.min(length, LONG_TEXT);
    for (int shift = 21; length >= LONG_TEXT && shift >= 0; shift -= 7) {
      out[next++] = (char) ((length >> shift) & 0x7f);
    }
    text.getChars(0, length, out, next);
    return next + length;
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

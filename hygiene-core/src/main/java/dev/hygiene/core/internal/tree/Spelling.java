package dev.hygiene.core.internal.tree;

import dev.hygiene.core.internal.tree.TreeSink.Mark;
import java.util.Arrays;

/** Text that only one tree gives, with maps in one order. An empty list is {@code []}. */
public final class Spelling implements TreeSink {
  /** A length below this takes one character, and a greater one this and four more. */
  private static final char LONG_TEXT = '<';

  private static final char NO_TEXT = '=';

  // A StringBuilder takes twice as long, and this is a third of a quiet call.
  private char[] characters = new char[512];
  private int size;

  @Override
  public void add(Mark mark) {
    reserve(1)[size++] = mark == Mark.END ? ']' : mark == Mark.MAP ? '{' : '[';
  }

  @Override
  public void add(String text) {
    int length = text.length();
    char[] out = reserve(length + 5);
    out[size++] = (char) Math.min(length, LONG_TEXT);
    for (int shift = 21; length >= LONG_TEXT && shift >= 0; shift -= 7) {
      out[size++] = (char) ((length >> shift) & 0x7f);
    }
    text.getChars(0, length, out, size);
    size += length;
  }

  @Override
  public void addScalar(Object scalar) {
    reserve(1)[size++] = NO_TEXT;
    add(scalar.toString());
  }

  private char[] reserve(int more) {
    if (size + more > characters.length) {
      characters = Arrays.copyOf(characters, 2 * size + more);
    }
    return characters;
  }

  /** What has been spelled so far, and then a suffix. */
  public String text(String suffix) {
    suffix.getChars(0, suffix.length(), reserve(suffix.length()), size);
    return new String(characters, 0, size + suffix.length());
  }
}

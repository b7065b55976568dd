package dev.hygiene.core.internal.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hygiene.core.internal.tree.TreeSink.Mark;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** Hashes text that only one tree gives, with maps in one order. */
public final class Spelling implements TreeSink {
  /** A length below this takes one character, and a greater one this and four more. */
  private static final char LONG_TEXT = '<';

  private static final char NO_TEXT = '=';

  private static final int MAX_PREFIX = 5;

  // A StringBuilder takes twice as long, and this is a third of a quiet call.
  private final char[] characters = new char[512];
  private int size;

  /** Has what came before the characters; null while they are all there is. */
  private @Nullable MessageDigest digest;

  @Override
  public void add(Mark mark) {
    add(mark == Mark.END ? ']' : mark == Mark.MAP ? '{' : '[');
  }

  @Override
  public void add(String text) {
    int length = text.length();
    if (size + MAX_PREFIX + length > characters.length) {
      flush();
    }
    characters[size++] = (char) Math.min(length, LONG_TEXT);
    for (int shift = 21; length >= LONG_TEXT && shift >= 0; shift -= 7) {
      characters[size++] = (char) ((length >> shift) & 0x7f);
    }
    if (size + length > characters.length) {
      flush().update(text.getBytes(UTF_8));
    } else {
      text.getChars(0, length, characters, size);
      size += length;
    }
  }

  @Override
  public void addScalar(Object scalar) {
    add(NO_TEXT);
    add(scalar.toString());
  }

  private void add(char character) {
    if (size == characters.length) {
      flush();
    }
    characters[size++] = character;
  }

  private MessageDigest flush() {
    if (digest == null) {
      digest = Fingerprint.sha256();
    }
    digest.update(new String(characters, 0, size).getBytes(UTF_8));
    size = 0;
    return digest;
  }

  /** Ends it. */
  public Fingerprint fingerprint() {
    return digest == null
        ? Fingerprint.ofText(new String(characters, 0, size))
        : Fingerprint.of(flush().digest());
  }
}

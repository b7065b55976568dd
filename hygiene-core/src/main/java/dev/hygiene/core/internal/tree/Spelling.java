package dev.hygiene.core.internal.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hygiene.core.internal.tree.TreeSink.Mark;
import java.security.MessageDigest;

/** Hashes text that only one tree gives, with maps in one order. */
public final class Spelling implements TreeSink {
  /** A length below this takes one character, and a greater one this and four more. */
  private static final char LONG_TEXT = '<';

  private static final char NO_TEXT = '=';

  /** Stands before a whole number that has at most 28 bits, spelled as a long text's length is. */
  private static final char COUNT = '>';

  private static final int MAX_PREFIX = 5;

  /** Making one takes longer than hashing a name does. */
  private static final ThreadLocal<Spelling> LAST = ThreadLocal.withInitial(Spelling::new);

  private final MessageDigest digest = Fingerprint.sha256();

  // A StringBuilder takes twice as long, and this is a third of a quiet call.
  private final char[] characters = new char[1024];
  private int size;
  private boolean begun;

  private Spelling() {}

  /** An empty one, for this thread only. One that was never ended is not used again. */
  public static Spelling begin() {
    Spelling spelling = LAST.get();
    if (spelling.begun) {
      spelling = new Spelling();
      LAST.set(spelling);
    }
    spelling.begun = true;
    return spelling;
  }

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
    if (length < LONG_TEXT) {
      characters[size++] = (char) length;
    } else {
      add(LONG_TEXT, length);
    }

    if (size + length > characters.length) {
      flush();
      digest.update(text.getBytes(UTF_8));
    } else {
      text.getChars(0, length, characters, size);
      size += length;
    }
  }

  @Override
  public void addScalar(Object scalar) {
    long whole = scalar instanceof Integer i ? i : scalar instanceof Long l ? l : -1;
    if (whole >>> 28 == 0) {
      add(COUNT, (int) whole);
    } else {
      add(NO_TEXT);
      add(scalar.toString());
    }
  }

  private void add(char prefix, int count) {
    if (size + MAX_PREFIX > characters.length) {
      flush();
    }
    characters[size++] = prefix;
    for (int shift = 21; shift >= 0; shift -= 7) {
      characters[size++] = (char) ((count >> shift) & 0x7f);
    }
  }

  private void add(char character) {
    if (size == characters.length) {
      flush();
    }
    characters[size++] = character;
  }

  private void flush() {
    digest.update(new String(characters, 0, size).getBytes(UTF_8));
    size = 0;
  }

  /** Ends it. It must not be used again. */
  public Fingerprint fingerprint() {
    flush();
    byte[] hash = digest.digest();
    begun = false;
    return Fingerprint.of(hash);
  }
}

package dev.hygiene.core.internal.tree;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Half a SHA-256, for recognising a value again without keeping it. Never stored on a cluster. */
public record Fingerprint(long high, long low) {
  /** The fingerprint of a tree, whatever the order of its maps. */
  public static Fingerprint ofTree(@Nullable Object tree) {
    return ofText(spelling(tree));
  }

  /** Text that only this tree gives. It is no JSON, but an empty list is {@code []} here too. */
  public static String spelling(@Nullable Object tree) {
    StringBuilder text = new StringBuilder(256).append('~');
    write(tree, text);
    return text.toString();
  }

  /** The fingerprint of some text. */
  public static Fingerprint ofText(String text) {
    Spelling spelling = Spelling.begin();
    spelling.add(text);
    return spelling.fingerprint();
  }

  static Fingerprint of(byte[] digest) {
    // A ByteBuffer is slow until the JVM has optimised this method.
    long high = 0;
    long low = 0;
    for (int i = 0; i < Long.BYTES; i++) {
      high = (high << Byte.SIZE) | (digest[i] & 0xff);
      low = (low << Byte.SIZE) | (digest[Long.BYTES + i] & 0xff);
    }
    return new Fingerprint(high, low);
  }

  // It tells the same trees apart as the restart format does, which is frozen and slower.
  private static void write(@Nullable Object tree, StringBuilder out) {
    if (Trees.isMap(tree)) {
      Map<String, Object> map = Trees.map(tree);
      out.append('{');
      for (var entry : (map.size() > 1 ? new TreeMap<>(map) : map).entrySet()) {
        writeText(entry.getKey(), out);
        write(entry.getValue(), out);
      }
      out.append(']');
    } else if (Trees.isList(tree)) {
      out.append('[');
      for (Object item : Trees.list(tree)) {
        write(item, out);
      }
      out.append(']');
    } else {
      writeLeaf(tree, out);
    }
  }

  private static void writeLeaf(@Nullable Object leaf, StringBuilder out) {
    if (leaf instanceof String text) {
      writeText(text, out);
    } else if (leaf instanceof byte[] bytes) {
      writeText(Base64.getEncoder().encodeToString(bytes), out);
    } else {
      Object value = Trees.scalar(leaf);
      boolean bare = value == null || value instanceof Number || value instanceof Boolean;
      writeText(String.valueOf(value), bare ? out.append('=') : out);
    }
  }

  // Hashing is most of a quiet call, so a short text's length takes one character, below '='.
  private static void writeText(String text, StringBuilder out) {
    int length = text.length();
    if (length < '=') {
      out.append((char) length);
    } else {
      out.append('>').append(length).append(':');
    }
    out.append(text);
  }

  /** A fresh SHA-256. */
  public static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }

  // By hand, because a record's own are slow until the JVM has optimised their callers.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Fingerprint that && high == that.high && low == that.low;
  }

  @Override
  public int hashCode() {
    return (int) high;
  }

  @Override
  public String toString() {
    return "Fingerprint";
  }
}

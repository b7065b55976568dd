package dev.hygiene.core.internal.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Half a SHA-256, for recognising a value again without keeping it. Never stored on a cluster. */
public record Fingerprint(long high, long low) {
  private static final MessageDigest PROTOTYPE = sha256();

  /** The fingerprint of a tree, whatever the order of its maps. */
  public static Fingerprint ofTree(@Nullable Object tree) {
    StringBuilder text = new StringBuilder(256);
    write(tree, true, text);
    return ofText(text.toString());
  }

  /**
   * Text that only this tree gives, with its maps in this order, and then the suffix. It is no
   * JSON, but an empty list is {@code []} here too.
   */
  public static String spelling(Map<String, Object> tree, String suffix) {
    StringBuilder text = new StringBuilder(1024).append('~');
    write(tree, false, text);
    return text.append(suffix).toString();
  }

  /** The fingerprint of some text. */
  public static Fingerprint ofText(String text) {
    ByteBuffer digest = ByteBuffer.wrap(fresh().digest(text.getBytes(UTF_8)));
    return new Fingerprint(digest.getLong(), digest.getLong());
  }

  // It tells the same trees apart as the restart format does, which is frozen and slower.
  private static void write(@Nullable Object tree, boolean sorted, StringBuilder out) {
    if (tree instanceof String text) {
      write(text, out);
    } else if (Trees.isMap(tree)) {
      Map<String, Object> map = Trees.map(tree);
      out.append('{');
      for (var entry : (sorted && map.size() > 1 ? new TreeMap<>(map) : map).entrySet()) {
        write(entry.getKey(), out);
        write(entry.getValue(), sorted, out);
      }
      out.append('}');
    } else if (Trees.isList(tree)) {
      out.append('[');
      for (Object item : Trees.list(tree)) {
        write(item, sorted, out);
      }
      out.append(']');
    } else if (tree instanceof byte[] bytes) {
      write(Base64.getEncoder().encodeToString(bytes), out);
    } else {
      Object value = Trees.scalar(tree);
      boolean bare = value == null || value instanceof Number || value instanceof Boolean;
      write(String.valueOf(value), bare ? out.append('=') : out);
    }
  }

  // Hashing is most of a quiet call, so a short text's length takes one character, below '='.
  private static void write(String text, StringBuilder out) {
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

  // Asking the security providers takes longer than hashing a name does.
  private static MessageDigest fresh() {
    try {
      return (MessageDigest) PROTOTYPE.clone();
    } catch (CloneNotSupportedException e) {
      return sha256();
    }
  }

  @Override
  public String toString() {
    return "Fingerprint";
  }
}

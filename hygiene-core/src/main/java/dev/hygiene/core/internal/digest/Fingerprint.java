package dev.hygiene.core.internal.digest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hygiene.core.internal.tree.Trees;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Half a SHA-256, for recognising a value again without keeping it. Never stored on a cluster. */
public record Fingerprint(long high, long low) {
  private static final MessageDigest PROTOTYPE = Encoding.sha256();

  /** The fingerprint of a tree, whatever the order of its maps. */
  public static Fingerprint ofTree(@Nullable Object tree) {
    StringBuilder text = new StringBuilder(256);
    write(tree, text);
    return ofText(text.toString());
  }

  /** The fingerprint of some bytes, followed by some text. */
  public static Fingerprint of(byte[] bytes, String suffix) {
    MessageDigest digest = fresh();
    digest.update(bytes);
    return of(digest.digest(suffix.getBytes(UTF_8)));
  }

  /** The fingerprint of some text. */
  public static Fingerprint ofText(String text) {
    return of(text.getBytes(UTF_8), "");
  }

  // It tells the same trees apart as Encoding does, which is frozen and slower.
  private static void write(@Nullable Object tree, StringBuilder out) {
    if (Trees.isMap(tree)) {
      Map<String, Object> map = Trees.map(tree);
      String[] keys = map.keySet().toArray(new String[map.size()]);
      Arrays.sort(keys);
      out.append('{');
      for (String key : keys) {
        write(key, out);
        write(map.get(key), out);
      }
      out.append('}');
    } else if (Trees.isList(tree)) {
      out.append('[');
      for (Object item : Trees.list(tree)) {
        write(item, out);
      }
      out.append(']');
    } else {
      Object value = Trees.scalar(tree);
      boolean bare = value == null || value instanceof Number || value instanceof Boolean;
      String text =
          value instanceof byte[] bytes
              ? Base64.getEncoder().encodeToString(bytes)
              : String.valueOf(value);
      out.append(text.length()).append(bare ? '=' : '"').append(text);
    }
  }

  // Asking the security providers takes longer than hashing a name does.
  private static MessageDigest fresh() {
    try {
      return (MessageDigest) PROTOTYPE.clone();
    } catch (CloneNotSupportedException e) {
      return Encoding.sha256();
    }
  }

  private static Fingerprint of(byte[] digest) {
    ByteBuffer buffer = ByteBuffer.wrap(digest);
    return new Fingerprint(buffer.getLong(), buffer.getLong());
  }

  @Override
  public String toString() {
    return "Fingerprint";
  }
}

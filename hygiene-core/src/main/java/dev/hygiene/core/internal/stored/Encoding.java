package dev.hygiene.core.internal.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Sha256;
import dev.hygiene.core.internal.tree.Trees;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * SHA-256 over the encoding of a tree that docs/internals/restart-format.md specifies. Its digests
 * are stored on clusters, so any change to what it writes restarts users' pods.
 *
 * <p>It is unchanged since release 0.1. Every fixture that has a digest pins it, such as {@code
 * 0.1.0/hash-by-hand}, and so do the golden values of {@code RestartFormatTest}.
 */
public final class Encoding {
  private static final Comparator<String> BY_BYTES =
      (a, b) -> Arrays.compareUnsigned(a.getBytes(UTF_8), b.getBytes(UTF_8));

  private Encoding() {}

  /** The digest of a tree. */
  public static byte[] digest(@Nullable Object tree) {
    MessageDigest digest = Sha256.create();
    write(tree, digest);
    return digest.digest();
  }

  /**
   * The path of an annotation whose key is the prefix and a digest of the field manager's name, so
   * that each manager has its own.
   */
  public static Path annotationOf(String prefix, String manager) {
    return Path.of("metadata", "annotations", prefix + hex(manager, 4));
  }

  /** The first bytes of a tree's digest, in hexadecimal. */
  public static String hex(@Nullable Object tree, int bytes) {
    return HexFormat.of().formatHex(digest(tree), 0, bytes);
  }

  private static void write(@Nullable Object tree, MessageDigest out) {
    Object value = Trees.scalar(tree);
    if (value instanceof Map) {
      Map<String, Object> map = Trees.map(value);
      header('m', map.size(), out);
      for (String key : map.keySet().stream().sorted(BY_BYTES).toList()) {
        write(key, out);
        write(map.get(key), out);
      }
    } else if (value instanceof List<?> list) {
      header('l', list.size(), out);
      for (Object item : list) {
        write(item, out);
      }
    } else if (value instanceof Number number) {
      BigDecimal exact = new BigDecimal(number.toString()).stripTrailingZeros();
      text('n', exact.unscaledValue() + "e" + -exact.scale(), out);
    } else if (value instanceof Boolean flag) {
      header(flag ? 't' : 'f', 0, out);
    } else if (value instanceof byte[] bytes) {
      text('s', Base64.getEncoder().encodeToString(bytes), out);
    } else if (value == null) {
      header('z', 0, out);
    } else {
      text('s', value.toString(), out);
    }
  }

  private static void text(char tag, String text, MessageDigest out) {
    byte[] bytes = text.getBytes(UTF_8);
    header(tag, bytes.length, out);
    out.update(bytes);
  }

  private static void header(char tag, int count, MessageDigest out) {
    out.update(ByteBuffer.allocate(5).put((byte) tag).putInt(count).array());
  }
}

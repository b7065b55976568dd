package dev.hygiene.core.internal.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.function.Function;

/**
 * SHA-256 digests. That of a large string is cached until the String instance is garbage collected.
 */
public final class Sha256 {
  /** From this length on, hashing a text costs more than looking its digest up. */
  static final int LARGE_TEXT = 1024;

  /**
   * Weak keys are compared by identity, so a lookup does not read the text. An informer returns the
   * same instances until the object changes, so a ConfigMap is hashed once for each version.
   */
  private static final Cache<String, String> OF_LARGE_TEXTS =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  private static final Cache<String, String> OF_LARGE_BASE64 =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  private Sha256() {}

  public static MessageDigest create() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }

  /** The digest of a text's UTF-8 bytes, in hexadecimal. */
  public static String ofText(String text) {
    return hex(text, OF_LARGE_TEXTS, plain -> plain.getBytes(UTF_8));
  }

  /**
   * The digest of the bytes that a base64 text encodes, in hexadecimal. Line breaks are allowed.
   *
   * @throws IllegalArgumentException if it is not base64. The message may show a character of the
   *     text
   */
  public static String ofBase64(String text) {
    return hex(text, OF_LARGE_BASE64, Sha256::decode);
  }

  private static byte[] decode(String base64) {
    return Base64.getDecoder().decode(base64.replace("\n", "").replace("\r", ""));
  }

  private static String hex(
      String text, Cache<String, String> cache, Function<String, byte[]> toBytes) {
    return text.length() < LARGE_TEXT
        ? hex(toBytes.apply(text))
        : requireNonNull(cache.get(text, large -> hex(toBytes.apply(large))));
  }

  private static String hex(byte[] bytes) {
    return HexFormat.of().formatHex(create().digest(bytes));
  }
}

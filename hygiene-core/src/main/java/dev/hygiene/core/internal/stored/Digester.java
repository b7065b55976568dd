package dev.hygiene.core.internal.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Turns an input's tree into the text that is stored, without a key, with the author's, or with a
 * Secret's uid.
 */
public final class Digester {
  /** Digests that anyone can compute. */
  public static final Digester PLAIN = new Digester(null, "");

  private static final String HMAC = "HmacSHA256";

  private final @Nullable SecretKeySpec key;

  private final String prefix;

  private Digester(@Nullable SecretKeySpec key, String prefix) {
    this.key = key;
    this.prefix = prefix;
  }

  /** Digests that only those who know the key can compute. */
  public static Digester keyed(byte[] key) {
    return new Digester(new SecretKeySpec(key, HMAC), "");
  }

  /**
   * Digests that only those who may read the Secret of this uid can compute. Each names its key.
   */
  static Digester ofSecret(String uid) {
    return new Digester(new SecretKeySpec(uid.getBytes(UTF_8), HMAC), keyIdOf(uid) + ".");
  }

  /** Names a uid without giving it away. */
  public static String keyIdOf(String uid) {
    return Encoding.hex(uid, 8);
  }

  /** The id of the uid that keys a stored digest; null if none does. */
  static @Nullable String keyIdIn(@Nullable Object digest) {
    return digest instanceof String text && text.contains(".")
        ? text.substring(0, text.indexOf('.'))
        : null;
  }

  byte @Nullable [] keyBytes() {
    return key == null ? null : key.getEncoded();
  }

  boolean hasKey() {
    return key != null;
  }

  String digest(@Nullable Object tree) {
    return conceal(Encoding.digest(tree));
  }

  String conceal(byte[] digest) {
    if (key == null) {
      return HexFormat.of().formatHex(digest);
    }
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(key);
      return prefix + HexFormat.of().formatHex(mac.doFinal(digest));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has " + HMAC, e);
    }
  }
}

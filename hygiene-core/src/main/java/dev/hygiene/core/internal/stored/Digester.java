package dev.hygiene.core.internal.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Turns an input's SHA-256 into the text that is stored: as it is, or as an HMAC whose key is the
 * caller's own or a Secret's uid.
 *
 * <p>Release 0.1 first stored the first two forms, which the fixtures {@code 0.1.0/hash-by-hand}
 * and {@code 0.1.0/authors-key} pin. Release 0.3 added the third, which {@code 0.3.0/hash-by-hand}
 * pins.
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
   * Digests that only those who may read the Secret with this uid can compute. Each starts with the
   * {@linkplain #keyIdOf id} of the uid and a dot.
   */
  static Digester ofSecret(String uid) {
    return new Digester(new SecretKeySpec(uid.getBytes(UTF_8), HMAC), keyIdOf(uid) + ".");
  }

  /** A short digest that identifies a uid without revealing it. */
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
    return toStored(Encoding.digest(tree));
  }

  String toStored(byte[] digest) {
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

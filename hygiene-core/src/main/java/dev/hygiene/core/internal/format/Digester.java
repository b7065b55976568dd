package dev.hygiene.core.internal.format;

import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Turns an input's tree into the text that is stored, with or without the author's key. */
public final class Digester {
  /** Digests that anyone can compute. */
  public static final Digester PLAIN = new Digester(null);

  private static final String HMAC = "HmacSHA256";

  private final @Nullable SecretKeySpec key;

  private Digester(@Nullable SecretKeySpec key) {
    this.key = key;
  }

  /** Digests that only those who know the key can compute. */
  public static Digester keyed(byte[] key) {
    return new Digester(new SecretKeySpec(key, HMAC));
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
      return HexFormat.of().formatHex(mac.doFinal(digest));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has " + HMAC, e);
    }
  }
}

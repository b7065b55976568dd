package dev.hygiene.core.internal.digest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** Half a SHA-256, for recognising a value again without keeping it. Never stored on a cluster. */
public record Fingerprint(long high, long low) {
  /** The fingerprint of a tree, whatever the order of its maps. */
  public static Fingerprint ofTree(@Nullable Object tree) {
    return of(Encoding.digest(tree));
  }

  /** The fingerprint of some bytes, followed by some text. */
  public static Fingerprint of(byte[] bytes, String suffix) {
    MessageDigest digest = Encoding.sha256();
    digest.update(bytes);
    return of(digest.digest(suffix.getBytes(UTF_8)));
  }

  /** The fingerprint of some text. */
  public static Fingerprint ofText(String text) {
    return of(text.getBytes(UTF_8), "");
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

package dev.hygiene.core.internal.stored;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The HMAC keys for the digests of one restart hash, which keep readers of the annotations from
 * testing guesses at a password.
 *
 * @param author uses the key that the caller gave, if any. That key then serves every input
 * @param uids finds a Secret's uid by its {@linkplain Digester#keyIdOf id}, or gives null
 */
public record DigestKeys(Digester author, Function<String, @Nullable String> uids) {
  /** The text to store for a digest of this input. */
  String toStored(Input input, byte[] digest) {
    Source source = input.source;
    boolean byUid =
        !author.hasKey() && source != null && source.isSecret() && !source.uid().isEmpty();
    return (byUid ? Digester.ofSecret(requireNonNull(source).uid()) : author).toStored(digest);
  }

  /** Whether a stored text is that of the digest, under whichever key it was made with. */
  boolean matches(Object stored, byte[] digest) {
    String id = Digester.keyIdIn(stored);
    if (id == null) {
      return stored.equals(author.toStored(digest))
          || stored.equals(Digester.PLAIN.toStored(digest));
    }
    String uid = uids.apply(id);
    return uid != null && stored.equals(Digester.ofSecret(uid).toStored(digest));
  }

  /**
   * Whether a stored digest is keyed by a Secret's uid that we do not know, so that it cannot be
   * compared with anything.
   */
  boolean lacksKeyOf(@Nullable Object stored) {
    String id = Digester.keyIdIn(stored);
    return id != null && uids.apply(id) == null;
  }
}

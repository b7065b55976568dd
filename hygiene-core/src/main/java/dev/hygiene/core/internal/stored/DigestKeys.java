package dev.hygiene.core.internal.stored;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What keys the digests of one restart hash.
 *
 * @param author the author's own key, which then serves every input
 * @param uids finds a Secret's uid by its {@linkplain Digester#keyIdOf id}; null if it is not known
 */
public record DigestKeys(Digester author, Function<String, @Nullable String> uids) {
  /** The text to store for a digest of this input. */
  String conceal(Input input, byte[] digest) {
    Source source = input.source;
    boolean byUid =
        !author.hasKey() && source != null && source.isSecret() && !source.uid().isEmpty();
    return (byUid ? Digester.ofSecret(requireNonNull(source).uid()) : author).conceal(digest);
  }

  /** Whether a stored text is that of the digest, under whichever key it was made with. */
  boolean matches(Object stored, byte[] digest) {
    String id = Digester.keyIdIn(stored);
    if (id == null) {
      return stored.equals(author.conceal(digest)) || stored.equals(Digester.PLAIN.conceal(digest));
    }
    String uid = uids.apply(id);
    return uid != null && stored.equals(Digester.ofSecret(uid).conceal(digest));
  }

  /**
   * Whether the text was keyed by a Secret that is not known, so that nothing can be compared with
   * it.
   */
  boolean lacksKeyOf(@Nullable Object stored) {
    String id = Digester.keyIdIn(stored);
    return id != null && uids.apply(id) == null;
  }
}

package dev.hygiene.fabric8.internal.hash;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.stored.Digester;
import org.jspecify.annotations.Nullable;

/**
 * The uids of the Secrets that this JVM has hashed, by the id that a stored digest names. With them
 * a digest can be compared although its Secret has been created anew, or is given as desired. An id
 * follows from its uid alone, so all operators and clusters can share one table. Safe across
 * threads.
 */
public final class SecretKeys {
  private static final int MAX_SECRETS = 100_000;
  private static final Cache<String, String> UIDS =
      Caffeine.newBuilder().maximumSize(MAX_SECRETS).executor(Runnable::run).build();

  private SecretKeys() {}

  /** Does nothing for an empty uid. */
  public static void remember(String uid) {
    if (!uid.isEmpty()) {
      UIDS.asMap().putIfAbsent(Digester.keyIdOf(uid), uid);
    }
  }

  /** Null if no such Secret has been seen. */
  public static @Nullable String find(String id) {
    return UIDS.getIfPresent(id);
  }
}

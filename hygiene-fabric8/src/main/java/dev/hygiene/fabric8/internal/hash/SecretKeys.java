package dev.hygiene.fabric8.internal.hash;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.stored.Digester;
import org.jspecify.annotations.Nullable;

/**
 * The uids of the Secrets that this JVM has hashed, by the {@linkplain Digester#keyIdOf id} with
 * which a stored digest starts. A Secret's uid is the key of its digest, so this table lets us
 * check a stored digest even if the Secret has been recreated with a new uid, or is given without
 * one. An id depends only on the uid, so one table serves all operators and clusters. Safe across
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

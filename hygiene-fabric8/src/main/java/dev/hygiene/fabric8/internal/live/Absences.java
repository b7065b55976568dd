package dev.hygiene.fabric8.internal.live;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.tree.Fingerprint;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.TimeUnit;

/**
 * What the server has said of objects that a cache lacks. An informer with a label selector lacks
 * objects that exist, and nothing tells such an informer from one that sees all.
 */
final class Absences {
  /** So long may it take to notice a new object that no cache shows. */
  private static final Duration BELIEVED_FOR = Duration.ofMinutes(1);

  private static final int MAX_OBJECTS = 100_000;

  private final Cache<Fingerprint, Boolean> hidden =
      Caffeine.newBuilder().maximumSize(MAX_OBJECTS).executor(Runnable::run).build();
  private final Cache<Fingerprint, Boolean> missing;

  Absences(InstantSource clock) {
    this.missing =
        Caffeine.newBuilder()
            .maximumSize(MAX_OBJECTS)
            .expireAfterWrite(BELIEVED_FOR)
            .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
            .executor(Runnable::run)
            .build();
  }

  /** Notes what a read has found. */
  void read(Call<?> call, boolean exists) {
    if (call.absentAt() != null) {
      forget(call.key());
      (exists ? hidden : missing).put(call.key(), true);
    }
  }

  /** Whether the object exists though the caches lack it. */
  boolean isHidden(Fingerprint key) {
    return hidden.getIfPresent(key) != null;
  }

  /** Whether the server has lately agreed that it does not exist. */
  boolean isMissing(Fingerprint key) {
    return missing.getIfPresent(key) != null;
  }

  void exists(Fingerprint key) {
    missing.invalidate(key);
  }

  void forget(Fingerprint key) {
    hidden.invalidate(key);
    missing.invalidate(key);
  }
}

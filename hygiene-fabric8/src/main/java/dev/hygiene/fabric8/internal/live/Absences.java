package dev.hygiene.fabric8.internal.live;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.tree.Fingerprint;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.TimeUnit;

/**
 * Remembers whether objects that the informers lack exist on the server. An informer with a label
 * selector lacks objects that exist, and fabric8 does not reveal whether an informer has one.
 */
final class Absences {
  /** How long a 404 is trusted before the server is asked again. */
  private static final Duration MISSING_TTL = Duration.ofMinutes(1);

  private static final int MAX_OBJECTS = 100_000;

  private final Cache<Fingerprint, Boolean> hidden =
      Caffeine.newBuilder().maximumSize(MAX_OBJECTS).executor(Runnable::run).build();
  private final Cache<Fingerprint, Boolean> missing;

  Absences(InstantSource clock) {
    this.missing =
        Caffeine.newBuilder()
            .maximumSize(MAX_OBJECTS)
            .expireAfterWrite(MISSING_TTL)
            .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
            .executor(Runnable::run)
            .build();
  }

  /** Records the result of a read, if the informers lack the object. */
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

  /** Whether the server has recently answered 404 for the object. */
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

package dev.hygiene.fabric8.internal.send;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.plan.DesiredStatus;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.fabric8.error.UndeclaredFieldException;
import dev.hygiene.fabric8.internal.listen.Listeners;
import dev.hygiene.fabric8.internal.live.Call;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the fields that the server has refused as not declared in its schema. They are sent
 * again with exponential backoff, and not on every reconcile.
 */
final class UndeclaredFields {
  private static final Duration FIRST_WAIT = Duration.ofSeconds(30);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);
  private static final int MAX_OBJECTS = 10_000;

  /**
   * What the server last refused.
   *
   * @param meaning a fingerprint of the desired object that had the fields; null for a status
   */
  record Refused(
      @Nullable Fingerprint meaning, List<FieldPath> paths, Duration delay, Instant retryAt) {}

  private record Key(Fingerprint object, boolean status) {
    static Key of(Call<?> call) {
      return new Key(call.key(), call.intent() instanceof DesiredStatus);
    }
  }

  private final Settings settings;
  private final Listeners listeners;
  private final Cache<Key, Refused> refused =
      Caffeine.newBuilder().maximumSize(MAX_OBJECTS).executor(Runnable::run).build();

  /** Stays false in most operators, which saves two cache lookups on each call. */
  private volatile boolean anyRefused;

  UndeclaredFields(Settings settings, Listeners listeners) {
    this.settings = settings;
    this.listeners = listeners;
  }

  /** The last refusal for the object or its status, unless it is time to try again. */
  @Nullable Refused current(Call<?> call) {
    Refused last = anyRefused ? refused.getIfPresent(Key.of(call)) : null;
    if (last == null) {
      return null;
    }
    Instant now = settings.clock().instant();
    if (!last.retryAt().isAfter(now)) {
      return null;
    }
    // A work queue may keep only the latest requeue for an object, so every reconcile schedules it
    // again.
    settings.requeue(call.object(), Duration.between(now, last.retryAt()));
    return last;
  }

  /**
   * Records a refusal, reports it unless the same fields were refused last time, and schedules the
   * next attempt.
   */
  void recordRefusal(
      Call<?> call, @Nullable Fingerprint meaning, UndeclaredFieldException problem) {
    Refused last = refused.getIfPresent(Key.of(call));
    boolean known = last != null && last.paths().equals(problem.paths());
    Duration delay =
        last != null && known
            ? Collections.min(List.of(last.delay().multipliedBy(2), LONGEST_WAIT))
            : FIRST_WAIT;
    anyRefused = true;
    refused.put(
        Key.of(call),
        new Refused(meaning, problem.paths(), delay, settings.clock().instant().plus(delay)));
    if (!known) {
      listeners.tell(listener -> listener.undeclared(call.object(), problem));
    }
    settings.requeue(call.object(), delay);
  }

  void forget(Fingerprint object, boolean status) {
    if (anyRefused) {
      refused.invalidate(new Key(object, status));
    }
  }

  void forget(Fingerprint object) {
    refused.invalidateAll(List.of(new Key(object, false), new Key(object, true)));
  }
}

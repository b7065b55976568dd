package dev.hygiene.fabric8.internal.live;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The server's last reply for each object, which replaces a cached copy that is older or
 * incomplete. Replies are kept as JSON, because callers may modify the objects that they are given.
 */
final class Replies {
  /**
   * An informer normally catches up within this time. Replies must expire, because resourceVersions
   * go backwards when etcd is restored from a backup.
   */
  private static final Duration CACHE_LAG = Duration.ofMinutes(1);

  private static final int MAX_CHARACTERS = 8 << 20;

  private record Reply(long version, Class<?> type, String json) {}

  private final Models models;
  private final Cache<Fingerprint, Reply> replies;

  Replies(Models models, InstantSource clock) {
    this.models = models;
    this.replies =
        Caffeine.newBuilder()
            .maximumWeight(MAX_CHARACTERS)
            .weigher((Fingerprint key, Reply reply) -> reply.json().length())
            .expireAfterWrite(CACHE_LAG)
            .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
            .executor(Runnable::run)
            .build();
  }

  /** Keeps a reply, if the caller has a cache that could lag behind it. */
  void put(Call<?> call, ObjectCopy<?> reply) {
    if (call.cached() != null || call.absentAt() != null) {
      HasMetadata object = reply.object();
      replies.put(call.key(), new Reply(reply.version(), object.getClass(), models.json(object)));
    }
  }

  /**
   * The last reply, if it has at least this version and the class of {@code like}; otherwise null.
   */
  <T extends HasMetadata> @Nullable ObjectCopy<T> since(Fingerprint key, long version, T like) {
    Reply reply = replies.getIfPresent(key);
    if (reply == null
        || version == Copy.NO_VERSION
        || version > reply.version()
        || reply.type() != like.getClass()) {
      return null;
    }
    return new ObjectCopy<>(models.parseLike(like, reply.json()), models);
  }

  void forget(Fingerprint key) {
    replies.invalidate(key);
  }
}

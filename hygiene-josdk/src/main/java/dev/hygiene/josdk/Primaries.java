package dev.hygiene.josdk;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.Cache;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * The informer's primaries, and the replies to status writes until the informer has caught up. The
 * SDK's cache of own writes is no place for those: 5.3 drops every event older than an entry, a
 * user's edit included.
 */
final class Primaries<P extends HasMetadata> {
  private static final Comparator<HasMetadata> BY_VERSION =
      Comparator.comparing(
          object -> object.getMetadata().getResourceVersion(),
          Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));

  private final Cache<P> informer;
  private final Map<ResourceID, P> ahead = new ConcurrentHashMap<>();

  // The SDK holds the original of a reconcile's primary for as long as the reconcile runs.
  private final Map<String, P> versions =
      Caffeine.newBuilder().weakValues().executor(Runnable::run).<String, P>build().asMap();

  Primaries(Cache<P> informer) {
    this.informer = informer;
  }

  Stream<ResourceID> ids() {
    return informer.keys();
  }

  /** The newest stored form that is known; empty once this incarnation has been deleted. */
  Optional<P> latest(P primary) {
    ResourceID id = ResourceID.fromResource(primary);
    return Optional.ofNullable(ahead.get(id))
        .or(() -> informer.get(id))
        .filter(live -> live.getMetadata().getUid().equals(primary.getMetadata().getUid()));
  }

  /** The stored form of a reconciler's own copy, which it may have changed; empty if unknown. */
  Optional<P> original(P copy) {
    return Optional.ofNullable(versions.get(versionOf(copy)));
  }

  /** Notes a version that the informer has delivered. */
  void shown(P primary) {
    versions.put(versionOf(primary), primary);
    refresh(primary);
  }

  void remember(P reply) {
    ahead.merge(ResourceID.fromResource(reply), reply, BinaryOperator.maxBy(BY_VERSION));
    refresh(reply);
  }

  /** Drops the reply for this primary if the informer has moved on to it, or past it. */
  void refresh(P primary) {
    ahead.computeIfPresent(
        ResourceID.fromResource(primary),
        (id, reply) ->
            informer.get(id).filter(cached -> BY_VERSION.compare(cached, reply) < 0).isPresent()
                ? reply
                : null);
  }

  private static String versionOf(HasMetadata primary) {
    return primary.getMetadata().getUid() + "@" + primary.getMetadata().getResourceVersion();
  }
}

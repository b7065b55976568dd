package dev.hygiene.josdk;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.fabric8.Hygiene;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.Cache;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the stored form of a reconciler's primary. The SDK gives each reconcile a clone, which the
 * reconciler may change.
 */
final class Primaries<P extends HasMetadata> {
  private final Cache<P> informer;
  private final Hygiene hygiene;

  // Weak values suffice, because the SDK holds the original of a reconcile's clone for as long as
  // the reconcile runs.
  private final Map<String, P> versions =
      Caffeine.newBuilder().weakValues().executor(Runnable::run).<String, P>build().asMap();

  Primaries(Cache<P> informer, Hygiene hygiene) {
    this.informer = informer;
    this.hygiene = hygiene;
  }

  Stream<ResourceID> ids() {
    return informer.keys();
  }

  /** The informer's copy; empty once the object with this uid has been deleted. */
  Optional<P> cached(P primary) {
    return informer
        .get(ResourceID.fromResource(primary))
        .filter(live -> live.getMetadata().getUid().equals(primary.getMetadata().getUid()));
  }

  /** The informer's copy, or a newer one if the informer has not yet seen a write of ours. */
  Optional<P> latest(P primary) {
    return cached(primary).flatMap(hygiene::latest);
  }

  /** The informer's object that a clone was made from; empty if it is not known. */
  Optional<P> original(P clone) {
    return Optional.ofNullable(versions.get(versionOf(clone)));
  }

  /** Remembers a version that the informer has delivered. */
  void remember(P primary) {
    versions.put(versionOf(primary), primary);
  }

  private static String versionOf(HasMetadata primary) {
    return primary.getMetadata().getUid() + "@" + primary.getMetadata().getResourceVersion();
  }
}

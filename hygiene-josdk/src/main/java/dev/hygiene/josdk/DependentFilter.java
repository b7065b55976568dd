package dev.hygiene.josdk;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.fabric8.watch.UpdateFilter;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.source.SecondaryToPrimaryMapper;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import org.jspecify.annotations.Nullable;

/** Narrows the events of an informer that dependents use, beyond what its author has configured. */
final class DependentFilter<R extends HasMetadata> {
  // An informer is made before the controller's event source can be reached, and may be shared.
  private static final Cache<InformerEventSource<?, ?>, DependentFilter<?>> INSTALLED =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  private final SecondaryToPrimaryMapper<R> mapper;
  private volatile @Nullable WakeUps wakeUps;

  private DependentFilter(SecondaryToPrimaryMapper<R> mapper) {
    this.mapper = mapper;
  }

  /**
   * The informer's filter, installed if it has none yet.
   *
   * @param shared whether code that was not ported may be waiting for stamps from it
   */
  static <R extends HasMetadata> DependentFilter<?> of(
      InformerEventSource<R, ?> informer, boolean shared) {
    return requireNonNull(INSTALLED.get(informer, unused -> install(informer, shared)));
  }

  void follow(WakeUps controller) {
    wakeUps = controller;
  }

  private static <R extends HasMetadata> DependentFilter<R> install(
      InformerEventSource<R, ?> informer, boolean shared) {
    var filter = new DependentFilter<>(informer.configuration().getSecondaryToPrimaryMapper());
    var authors = informer.configuration().getInformerConfig();
    var adds = authors.getOnAddFilter();
    var updates = authors.getOnUpdateFilter();
    informer.setOnAddFilter(now -> (adds == null || adds.accept(now)) && !filter.isEcho(null, now));
    informer.setOnUpdateFilter(
        (now, before) ->
            (updates == null || updates.accept(now, before))
                && (shared || filter.isMeaningful(before, now))
                && !filter.isEcho(before, now));
    return filter;
  }

  private boolean isMeaningful(R before, R now) {
    WakeUps controller = wakeUps;
    // Ready conditions read a dependent's status.
    return (controller == null ? UpdateFilter.create() : controller.updates())
        .includingStatus()
        .isMeaningful(before, now);
  }

  private boolean isEcho(@Nullable R before, R now) {
    WakeUps controller = wakeUps;
    return controller != null && controller.isEcho(before, now, mapper.toPrimaryResourceIDs(now));
  }
}

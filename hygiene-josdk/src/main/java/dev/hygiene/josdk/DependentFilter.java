package dev.hygiene.josdk;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.fabric8.watch.UpdateFilter;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.source.SecondaryToPrimaryMapper;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import org.jspecify.annotations.Nullable;

/**
 * Drops the events of a dependent's informer that show only our own write or a change of stamps.
 * The filters that the operator has configured still apply.
 */
final class DependentFilter<R extends HasMetadata> {
  // The filters are kept here, by informer, because an informer is created before the controller's
  // HygieneSource can be reached, and several dependents may share it.
  private static final Cache<InformerEventSource<?, ?>, DependentFilter<?>> INSTALLED =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  private final SecondaryToPrimaryMapper<R> mapper;
  private volatile @Nullable HygieneSource<?> source;

  private DependentFilter(SecondaryToPrimaryMapper<R> mapper) {
    this.mapper = mapper;
  }

  /**
   * The informer's filter, installed if it has none yet.
   *
   * @param shared whether code that does not use this library may use the informer too. Changes of
   *     stamps are then passed on, since that code may need them
   */
  static <R extends HasMetadata> DependentFilter<?> of(
      InformerEventSource<R, ?> informer, boolean shared) {
    return requireNonNull(INSTALLED.get(informer, unused -> install(informer, shared)));
  }

  void attach(HygieneSource<?> controller) {
    source = controller;
  }

  private static <R extends HasMetadata> DependentFilter<R> install(
      InformerEventSource<R, ?> informer, boolean shared) {
    var filter = new DependentFilter<>(informer.configuration().getSecondaryToPrimaryMapper());
    var configured = informer.configuration().getInformerConfig();
    var adds = configured.getOnAddFilter();
    var updates = configured.getOnUpdateFilter();
    informer.setOnAddFilter(
        now -> (adds == null || adds.accept(now)) && !filter.isOwnWrite(null, now));
    informer.setOnUpdateFilter(
        (now, before) -> {
          filter.wakeWaitingRolls(before, now);
          return (updates == null || updates.accept(now, before))
              && (shared || filter.isMeaningful(before, now))
              && !filter.isOwnWrite(before, now);
        });
    return filter;
  }

  /**
   * The end of one primary's roll wakes those whose rolls wait for it. Events of inputs are not
   * passed on, or the library would take this informer to show all of their kind.
   */
  private void wakeWaitingRolls(R before, R now) {
    HygieneSource<?> controller = source;
    if (controller != null && !InputStore.KINDS.contains(now.getClass())) {
      controller.wakeOwners(before, now);
    }
  }

  private boolean isMeaningful(R before, R now) {
    HygieneSource<?> controller = source;
    // Status changes count, because a workflow's ready conditions read a dependent's status.
    return (controller == null ? UpdateFilter.create() : controller.wakeUps().updates())
        .includingStatus()
        .isMeaningful(before, now);
  }

  private boolean isOwnWrite(@Nullable R before, R now) {
    HygieneSource<?> controller = source;
    return controller != null
        && controller.wakeUps().isOwnWrite(before, now, mapper.toPrimaryResourceIDs(now));
  }
}

package dev.hygiene.josdk;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.hygiene.fabric8.watch.UpdateFilter;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.filter.OnUpdateFilter;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An {@link UpdateFilter} for informers that you set up yourself, and for a primary that is not
 * generation-aware. Name it in {@code @Informer(onUpdateFilter = ...)}, or pass an instance. In a
 * controller with {@link JosdkHygiene#eventSource} it also drops the updates that a reconcile has
 * written itself.
 *
 * @param <R> the watched class
 */
public final class MeaningfulUpdates<R extends HasMetadata> implements OnUpdateFilter<R> {
  private record Controller<R>(WakeUps wakeUps, Function<R, Set<ResourceID>> primaries) {}

  private final @Nullable UpdateFilter filter;
  private volatile @Nullable Controller<R> controller;

  /**
   * Drops resyncs, and changes to stamps, to managedFields and to status. The stamps are those of
   * the controller's filter or, without one, those of GitOps tools.
   */
  public MeaningfulUpdates() {
    this.filter = null;
  }

  /** Passes what this filter passes. */
  public MeaningfulUpdates(UpdateFilter filter) {
    this.filter = filter;
  }

  /** If the informer's update filter is a MeaningfulUpdates, connects it to the controller. */
  @SuppressWarnings("unchecked") // The filter gets objects of the informer's class only.
  static <R extends HasMetadata> void attach(
      InformerConfiguration<R> informer, WakeUps wakeUps, Function<R, Set<ResourceID>> primaries) {
    if (informer.getOnUpdateFilter() instanceof MeaningfulUpdates<?> updates) {
      ((MeaningfulUpdates<R>) updates).controller = new Controller<>(wakeUps, primaries);
    }
  }

  @Override
  public boolean accept(R newResource, R oldResource) {
    Controller<R> known = controller;
    if (known == null) {
      return requireNonNullElseGet(filter, UpdateFilter::create)
          .isMeaningful(oldResource, newResource);
    }
    return requireNonNullElse(filter, known.wakeUps().updates())
            .isMeaningful(oldResource, newResource)
        && !known
            .wakeUps()
            .isOwnWrite(oldResource, newResource, known.primaries().apply(newResource));
  }
}

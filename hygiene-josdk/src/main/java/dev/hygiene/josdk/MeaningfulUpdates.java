package dev.hygiene.josdk;

import dev.hygiene.fabric8.watch.UpdateFilter;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.source.filter.OnUpdateFilter;

/**
 * An {@link UpdateFilter} for informers that the author sets up, and for a primary that is not
 * generation-aware. Name it in {@code @Informer(onUpdateFilter = ...)}, or pass an instance.
 *
 * @param <R> the watched class
 */
public final class MeaningfulUpdates<R extends HasMetadata> implements OnUpdateFilter<R> {
  private final UpdateFilter filter;

  /** Drops resyncs, and changes to the stamps of GitOps tools, to managedFields and to status. */
  public MeaningfulUpdates() {
    this(UpdateFilter.create());
  }

  /** Passes what this filter passes. */
  public MeaningfulUpdates(UpdateFilter filter) {
    this.filter = filter;
  }

  @Override
  public boolean accept(R newResource, R oldResource) {
    return filter.isMeaningful(oldResource, newResource);
  }
}

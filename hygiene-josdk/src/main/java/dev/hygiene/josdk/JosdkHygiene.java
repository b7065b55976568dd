package dev.hygiene.josdk;

import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.HygieneBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.config.ConfigurationServiceOverrider;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.util.List;
import java.util.function.Consumer;

/**
 * Sets up an operator on the Java Operator SDK, and gives its reconcilers the library.
 *
 * <p>Pass {@link #configure} to the operator, return {@link #eventSource} from each reconciler's
 * {@code prepareEventSources}, extend {@link HygienicCrudDependentResource}, and write status with
 * {@link #applyStatus}.
 */
public final class JosdkHygiene {
  private JosdkHygiene() {}

  /**
   * Makes the SDK add its finalizer with a patch that holds nothing else. By default it
   * force-applies a blank instance of the resource class, whose initialisers overwrite what the
   * user wrote.
   *
   * <p>The same switch turns {@code UpdateControl.patchResource} into a patch of the difference
   * from the primary, so a partial object passed to it would erase all that it lacks. Replace such
   * calls with {@link Hygiene#addLabels} and its like.
   */
  public static void configure(ConfigurationServiceOverrider operator) {
    operator.withUseSSAToPatchPrimaryResource(false);
  }

  /** As {@link #eventSource(EventSourceContext, MetadataFilter, Consumer)}, with the defaults. */
  public static <P extends HasMetadata> EventSource<?, P> eventSource(
      EventSourceContext<P> context) {
    return eventSource(context, MetadataFilter.gitOps(), options -> {});
  }

  /**
   * The event source that holds a controller's {@link Hygiene}, which writes under the controller's
   * field manager. It wakes the controller when the user changes a primary's own labels or
   * annotations, and when a write that was put off is due.
   *
   * @param filter which labels and annotations are stamps, for writes and for events
   * @param options sets the other options, such as {@link HygieneBuilder#adoptFrom}
   */
  public static <P extends HasMetadata> EventSource<?, P> eventSource(
      EventSourceContext<P> context, MetadataFilter filter, Consumer<HygieneBuilder> options) {
    return new HygieneSource<>(context, filter, options);
  }

  /**
   * The controller's {@link Hygiene}, for writes outside dependent resources. Ask for it in each
   * reconcile, so that a write that is put off wakes the right primary.
   */
  public static Hygiene of(Context<?> context) {
    return HygieneSource.of(context.eventSourceRetriever()).hygiene(context);
  }

  /**
   * Writes the primary's status if it differs from the stored one, in place of {@code
   * UpdateControl.patchStatus}. It does not matter whether the reconciler has changed its own copy
   * of the primary.
   *
   * @param status the whole of what this controller has to say, as a DTO or a map
   * @return {@code noUpdate()}, for the reconciler to return
   */
  public static <P extends HasMetadata> UpdateControl<P> applyStatus(
      Context<P> context, Object status) {
    HygieneSource<P> source = HygieneSource.of(context.eventSourceRetriever());
    source
        .primaries()
        .latest(context.getPrimaryResource())
        .map(live -> source.hygiene(context).applyStatus(live, status).resource())
        .ifPresent(source.primaries()::remember);
    return UpdateControl.noUpdate();
  }

  /**
   * The primary with the last status that {@link #applyStatus} wrote, which the SDK's copy may
   * still lack. Read it to carry conditions over, and do not change it.
   */
  public static <P extends HasMetadata> P withLatestStatus(Context<P> context) {
    P primary = context.getPrimaryResource();
    return HygieneSource.of(context.eventSourceRetriever())
        .primaries()
        .latest(primary)
        .orElse(primary);
  }

  /**
   * What this reconcile's {@link HygienicDependentResource}s have done so far and why, quiet ones
   * included, sorted by kind, namespace and name.
   */
  public static List<ApplyResult<?>> results(Context<?> context) {
    return AppliedDependents.of(context).results();
  }
}

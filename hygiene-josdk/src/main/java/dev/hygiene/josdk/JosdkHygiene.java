package dev.hygiene.josdk;

import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.HygieneBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Connects an operator that uses the Java Operator SDK to this library.
 *
 * <p>Return {@link #eventSource} from a reconciler's {@code prepareEventSources}, extend {@link
 * HygienicCrudDependentResource}, and write status with {@link #applyStatus}. Other controllers and
 * dependents in the same operator are not affected.
 */
public final class JosdkHygiene {
  private static final Logger log = LoggerFactory.getLogger(JosdkHygiene.class);

  private JosdkHygiene() {}

  /** As {@link #eventSource(EventSourceContext, Consumer)}, with the defaults. */
  public static <P extends HasMetadata> EventSource<?, P> eventSource(
      EventSourceContext<P> context) {
    return eventSource(context, options -> {});
  }

  /**
   * The event source that holds a controller's {@link Hygiene}, which writes under the controller's
   * field manager. It triggers a reconcile when the user changes a primary's labels or annotations,
   * other than stamps, and when a postponed write is due.
   *
   * <p>It also removes everything but the finalizer from the SDK's finalizer write, which would
   * otherwise overwrite the user's spec with the initial values of the resource class.
   *
   * @param options sets the options, such as {@link HygieneBuilder#adoptDesiredFrom}. The {@link
   *     HygieneBuilder#filter} also decides which events trigger a reconcile
   */
  public static <P extends HasMetadata> EventSource<?, P> eventSource(
      EventSourceContext<P> context, Consumer<HygieneBuilder> options) {
    return new HygieneSource<>(context, options);
  }

  /** As {@link #eventSources(EventSourceContext, List, Consumer)}, with the defaults. */
  public static <P extends HasMetadata> List<EventSource<?, P>> eventSources(
      EventSourceContext<P> context, List<Class<? extends HasMetadata>> kinds) {
    return eventSources(context, kinds, options -> {});
  }

  /**
   * The event sources for a reconciler that calls {@link Hygiene#applyChildren}: the {@link
   * #eventSource}, and for each kind an informer in the controller's namespaces. The informers are
   * the library's caches, and their events trigger a reconcile of the {@link Hygiene#ownersToWake}.
   *
   * @param kinds the classes of the children, and also Secret or ConfigMap if pods read ones that
   *     users supply
   */
  public static <P extends HasMetadata> List<EventSource<?, P>> eventSources(
      EventSourceContext<P> context,
      List<Class<? extends HasMetadata>> kinds,
      Consumer<HygieneBuilder> options) {
    List<ChildSource<?, P>> informers = new ArrayList<>();
    kinds.stream().distinct().forEach(kind -> informers.add(new ChildSource<>(kind, context)));
    HygieneSource<P> source =
        new HygieneSource<>(
            context,
            options.andThen(
                builder -> informers.forEach(informer -> builder.cache(informer.asCache()))));
    informers.forEach(informer -> informer.setHygiene(source.wakeUps().hygiene()));
    return Stream.<EventSource<?, P>>concat(Stream.of(source), informers.stream()).toList();
  }

  /**
   * The controller's {@link Hygiene}, for writes outside dependent resources. Ask for it in each
   * reconcile, so that a postponed write requeues the right primary.
   */
  public static Hygiene of(Context<?> context) {
    return HygieneSource.of(context.eventSourceRetriever()).hygiene(context);
  }

  /**
   * Writes the primary's status if it differs from the stored one, in place of {@code
   * UpdateControl.patchStatus}. It does not matter whether the reconciler has changed its own copy
   * of the primary. Changes that others have made since the reconciler read the status are kept.
   *
   * @param status every status field that this controller sets, as a DTO or a map; or one {@code
   *     Condition}, as for {@link Hygiene#applyStatus}
   * @return {@code noUpdate()}, for the reconciler to return
   */
  public static <P extends HasMetadata> UpdateControl<P> applyStatus(
      Context<P> context, Object status) {
    PrimaryStatus.of(context).write(status);
    return UpdateControl.noUpdate();
  }

  /**
   * As {@link #applyStatus}, in place of {@code ErrorStatusUpdateControl.patchStatus}. The next
   * status that lacks the error removes it. A failure to write is logged, so that it does not hide
   * the reconciler's own error.
   *
   * @return {@code noStatusUpdate()}, for {@code updateErrorStatus} to return
   */
  public static <P extends HasMetadata> ErrorStatusUpdateControl<P> applyErrorStatus(
      Context<P> context, Object status) {
    try {
      PrimaryStatus.of(context).write(status);
    } catch (KubernetesClientException e) {
      log.warn(
          "The error status of {} could not be written",
          ResourceID.fromResource(context.getPrimaryResource()),
          e);
    }
    return ErrorStatusUpdateControl.noStatusUpdate();
  }

  /**
   * A copy of the primary with the last status that {@link #applyStatus} wrote, which the SDK's
   * copy may still lack. Read it to carry conditions over, or edit its status and apply that.
   */
  public static <P extends HasMetadata> P withLatestStatus(Context<P> context) {
    return PrimaryStatus.of(context).read();
  }

  /**
   * What this reconcile's {@link HygienicDependentResource}s have done so far and why, including
   * those that wrote nothing, sorted by kind, namespace and name.
   */
  public static List<ApplyResult<?>> results(Context<?> context) {
    return AppliedDependents.of(context).results();
  }
}

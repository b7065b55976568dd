package dev.hygiene.josdk;

import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.HygieneBuilder;
import dev.hygiene.fabric8.Recording;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Connects an operator that uses the Java Operator SDK to this library.
 *
 * <p>Return {@link #eventSource} from a reconciler's {@code prepareEventSources}, extend {@link
 * HygienicCrudDependentResource}, and write status with {@link #applyStatus} or {@link
 * #apply(Context, UpdateControl)}. Other controllers and dependents in the same operator are not
 * affected.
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
   * other than stamps, and when a postponed write is due. It watches the ConfigMaps and Secrets
   * that the pods of dependents read.
   *
   * <p>It also removes everything but the finalizer from the SDK's finalizer write, which would
   * otherwise overwrite the user's spec with the initial values of the resource class.
   *
   * <p>That write is then sent under the field manager {@code CONTROLLER-finalizer}. The SDK has no
   * hook for it, so an interceptor is added to the operator's HTTP client. That works only with
   * fabric8's own clients. With any other, a controller whose resource class has initial values is
   * refused at start-up, and the error names the setting that avoids the write. On Quarkus that is
   * {@code quarkus.operator-sdk.enable-ssa=false}, which also turns server-side apply off for
   * dependents that do not use this library.
   *
   * <p>The watch on Secrets, or on ConfigMaps, starts when pods first read one that no dependent
   * writes, and covers the controller's namespaces. To narrow it, give that kind a {@linkplain
   * #eventSources(EventSourceContext, Map, Consumer) label selector}. If the operator may only
   * {@code get} them, they are read once a minute, and the watch is tried again every ten minutes.
   *
   * @param options sets the options, such as {@link HygieneBuilder#adoptDesiredFrom}. The {@link
   *     HygieneBuilder#filter} also decides which events trigger a reconcile
   */
  public static <P extends HasMetadata> EventSource<?, P> eventSource(
      EventSourceContext<P> context, Consumer<HygieneBuilder> options) {
    return eventSources(context, Map.of(), options).get(0);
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
   * <p>{@code applyChildren} annotates the primary when the kinds of its children change. A later
   * write that names the primary's old resourceVersion would then fail, so write the status with
   * {@link #applyStatus}.
   *
   * @param kinds the classes of the children, and also Secret or ConfigMap if pods read ones that
   *     users supply. The data of those is not kept in memory
   */
  public static <P extends HasMetadata> List<EventSource<?, P>> eventSources(
      EventSourceContext<P> context,
      List<Class<? extends HasMetadata>> kinds,
      Consumer<HygieneBuilder> options) {
    Map<Class<? extends HasMetadata>, String> unselected = new LinkedHashMap<>();
    kinds.forEach(kind -> unselected.put(kind, ""));
    return eventSources(context, unselected, options);
  }

  /**
   * As {@link #eventSources(EventSourceContext, List, Consumer)}, where each informer shows only
   * the objects with certain labels. An object that a selector hides is read from the server in
   * each reconcile that needs it.
   *
   * @param kinds each class with its label selector, such as {@code app=web}; empty for all
   */
  public static <P extends HasMetadata> List<EventSource<?, P>> eventSources(
      EventSourceContext<P> context,
      Map<Class<? extends HasMetadata>, String> kinds,
      Consumer<HygieneBuilder> options) {
    if (MockedContext.isMock(context)) {
      return List.of(new IdleSource<>());
    }
    HygieneSource<P> source = new HygieneSource<>(context, kinds, options);
    var operator = context.getControllerConfiguration().getConfigurationService();
    List<EventSource<?, P>> sources = new ArrayList<>(List.of(source));
    source.informers().forEach(informers -> sources.add(new KindSource<>(informers, operator)));
    return List.copyOf(sources);
  }

  /**
   * The controller's {@link Hygiene}, for writes outside dependent resources. Ask for it in each
   * reconcile, so that a postponed write requeues the right primary.
   *
   * <p>For a mocked context it is the one that the test has {@linkplain #attach attached}. Without
   * that it writes through the context's client if that is a real one, and otherwise sends nothing.
   *
   * <p>In a {@code Cleaner}, delete objects with its {@link Hygiene#delete}. That spares a later
   * object of the same name, and deletes nothing in a preview.
   */
  public static Hygiene of(Context<?> context) {
    return MockedContext.isMock(context)
        ? MockedContext.of(context).hygiene()
        : HygieneSource.of(context.eventSourceRetriever()).hygiene(context);
  }

  /**
   * For unit tests: gives a mocked context its {@link Hygiene}, such as that of a {@link
   * Recording}.
   *
   * @throws IllegalArgumentException if a running controller has made the context
   */
  public static void attach(Context<?> mock, Hygiene hygiene) {
    if (!MockedContext.isMock(mock)) {
      throw new IllegalArgumentException(
          "Only a mocked Context can be given a Hygiene. Pass a controller's options to JosdkHygiene.eventSource.");
    }
    MockedContext.attach(mock, hygiene);
  }

  /**
   * Carries out a reconciler's update control without a needless write. A status is written as by
   * {@link #applyStatus}. A patch of the resource is left to the SDK, unless it would change
   * nothing.
   *
   * <p>Put only your own labels and annotations into such a patch. Given the whole primary, the SDK
   * writes your class's defaults into the user's spec. If the patch changes something and names a
   * resourceVersion, the control is returned as it is, and the SDK writes the status too.
   *
   * @return what the reconciler should return, with the control's delay. For a mocked context it is
   *     the control itself, so that a unit test can go on asserting on that
   */
  public static <P extends HasMetadata> UpdateControl<P> apply(
      Context<P> context, UpdateControl<P> control) {
    if (control.isNoUpdate() || MockedContext.isMock(context)) {
      return control;
    }
    P resource = control.getResource().orElseThrow();
    var patch = new PrimaryPatch<>(context, resource);
    boolean changes = control.isPatchResource() && !patch.isStored();
    if (changes && patch.isLocked()) {
      return control;
    }
    if (control.isPatchStatus()) {
      applyStatus(context, patch.status());
    }
    UpdateControl<P> done =
        changes ? UpdateControl.patchResource(resource) : UpdateControl.noUpdate();
    control.getScheduleDelay().ifPresent(done::rescheduleAfter);
    return done;
  }

  /**
   * As {@link #apply(Context, UpdateControl)}, for {@code updateErrorStatus}. The status is written
   * as by {@link #applyErrorStatus}, and the control's choice of retries is kept.
   */
  public static <P extends HasMetadata> ErrorStatusUpdateControl<P> apply(
      Context<P> context, ErrorStatusUpdateControl<P> control) {
    if (control.getResource().isEmpty() || MockedContext.isMock(context)) {
      return control;
    }
    var patch = new PrimaryPatch<>(context, control.getResource().orElseThrow());
    ErrorStatusUpdateControl<P> done = applyErrorStatus(context, patch.status());
    control.getScheduleDelay().ifPresent(done::rescheduleAfter);
    return control.isNoRetry() ? done.withNoRetry() : done;
  }

  /**
   * Writes the primary's status if it differs from the stored one, in place of {@code
   * UpdateControl.patchStatus}. It does not matter whether the reconciler has changed its own copy
   * of the primary. Changes that others have made since the reconciler read the status are kept.
   *
   * @param status every status field that this controller sets, as a DTO or a map; or one {@code
   *     Condition}, as for {@link Hygiene#applyStatus}
   * @return {@code noUpdate()}, for the reconciler to return. For a mocked context nothing is
   *     written, and it is {@code patchStatus} of a copy of the primary with this status
   */
  public static <P extends HasMetadata> UpdateControl<P> applyStatus(
      Context<P> context, Object status) {
    if (MockedContext.isMock(context)) {
      return UpdateControl.patchStatus(withStatus(context, status));
    }
    PrimaryStatus.of(context).write(status);
    return UpdateControl.noUpdate();
  }

  /**
   * As {@link #applyStatus}, in place of {@code ErrorStatusUpdateControl.patchStatus}. The next
   * status that lacks the error removes it. A failure to write is logged, so that it does not hide
   * the reconciler's own error.
   *
   * @return {@code noStatusUpdate()}, for {@code updateErrorStatus} to return; for a mocked context
   *     {@code patchStatus}
   */
  public static <P extends HasMetadata> ErrorStatusUpdateControl<P> applyErrorStatus(
      Context<P> context, Object status) {
    if (MockedContext.isMock(context)) {
      return ErrorStatusUpdateControl.patchStatus(withStatus(context, status));
    }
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
    return MockedContext.isMock(context)
        ? new KubernetesSerialization().clone(MockedContext.primaryOf(context))
        : PrimaryStatus.of(context).read();
  }

  /**
   * What this reconcile's {@link HygienicDependentResource}s have done so far and why, including
   * those that wrote nothing, sorted by kind, namespace and name.
   *
   * <p>Prefer this to the SDK's own result, which says {@code UPDATED} even if the write was held
   * back or changed nothing.
   */
  public static List<ApplyResult<?>> results(Context<?> context) {
    return Reconcile.of(context).results();
  }

  private static <P extends HasMetadata> P withStatus(Context<P> mock, Object status) {
    return new Recording().hygiene().applyStatus(MockedContext.primaryOf(mock), status).resource();
  }

  /** The event source for a mocked context. */
  private static final class IdleSource<P extends HasMetadata>
      extends AbstractEventSource<Hygiene, P> {
    IdleSource() {
      super(Hygiene.class, HygieneSource.NAME);
    }

    @Override
    public Set<Hygiene> getSecondaryResources(P primary) {
      return Set.of();
    }
  }
}

package dev.hygiene.josdk;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.HygieneBuilder;
import dev.hygiene.fabric8.listen.HygieneListener;
import dev.hygiene.fabric8.watch.Alarms;
import dev.hygiene.fabric8.watch.OwnerName;
import dev.hygiene.fabric8.watch.UpdateFilter;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.javaoperatorsdk.operator.api.config.NamespaceChangeable;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.EventSourceManager;
import io.javaoperatorsdk.operator.processing.event.EventSourceRetriever;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.ResourceEventAware;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The event source that holds a controller's {@link Hygiene}, and whatever else its reconciles
 * share. Dependents and reconcilers find it through their context.
 *
 * <p>It also triggers two kinds of reconcile that the SDK does not. If the user adds a label to a
 * primary, the generation stays the same and the SDK drops the event, so {@link #onResourceUpdated}
 * triggers the reconcile. If a Deployment's roll must wait ten minutes, the library asks for a
 * requeue, and {@link #requeue} sets a timer for the primary that the thread is reconciling.
 */
final class HygieneSource<P extends HasMetadata> extends AbstractEventSource<Hygiene, P>
    implements ResourceEventAware<P>, NamespaceChangeable {
  static final String NAME = "hygiene";

  private static final int REMEMBERED_WRITERS = 10_000;

  private final Hygiene hygiene;
  private final WakeUps wakeUps;
  private final ChildCleanup cleanup;
  private final InformerConfiguration<P> informer;
  private final Primaries<P> primaries;
  private final Alarms<ResourceID> alarms = new Alarms<>(this::wake);
  private final Set<HygienicDependentResource<?, P>> dependents = new CopyOnWriteArraySet<>();

  private final List<Informers<?>> named = new ArrayList<>();
  private final List<OnDemandInformers<?>> onDemand = new ArrayList<>();
  private final AtomicBoolean attached = new AtomicBoolean();

  /**
   * For each object's uid, the primary whose reconcile wrote it last. The library cannot know that
   * for a call that names no owner, such as a label that one primary's reconcile puts on another.
   */
  private final Cache<String, ResourceID> writers =
      Caffeine.newBuilder().maximumSize(REMEMBERED_WRITERS).executor(Runnable::run).build();

  // The primary that each thread is reconciling. A requeue passes only the child, which may have no
  // reference to its primary. The field is not static because each controller needs its own.
  @SuppressWarnings("ThreadLocalUsage")
  private final ThreadLocal<@Nullable ResourceID> reconciling = new ThreadLocal<>();

  /**
   * Sends no request.
   *
   * @param kinds the kinds to watch from the start, each with its label selector
   */
  HygieneSource(
      EventSourceContext<P> context,
      Map<Class<? extends HasMetadata>, String> kinds,
      Consumer<HygieneBuilder> options) {
    super(Hygiene.class, NAME);
    var controller = context.getControllerConfiguration();
    informer = controller.getInformerConfig();

    HygieneBuilder builder =
        Hygiene.builder(context.getClient(), controller.fieldManager())
            .controllerName(controller.getName())
            .requeue((object, delay) -> requeue(object, controller.getResourceClass(), delay))
            .listener(new WriterRecorder());
    options.accept(builder);
    var handler = new OwnerWaker();
    kinds.forEach((kind, selector) -> named.add(new Informers<>(kind, selector, context, handler)));
    for (Class<? extends HasMetadata> kind : InputStore.KINDS) {
      if (!kinds.containsKey(kind)) {
        onDemand.add(new OnDemandInformers<>(kind, context, handler));
      }
    }
    named.forEach(builder::cache);
    onDemand.forEach(builder::cache);
    hygiene = builder.build();
    primaries = new Primaries<>(context.getPrimaryCache(), hygiene);
    cleanup =
        new ChildCleanup(
            hygiene,
            () ->
                controller
                    .getConfigurationService()
                    .getExecutorServiceManager()
                    .cachingExecutorService());
    wakeUps =
        new WakeUps(
            UpdateFilter.create(hygiene.filter()),
            hygiene,
            object -> writers.getIfPresent(object.getMetadata().getUid()));
    MeaningfulUpdates.attach(informer, wakeUps, HygieneSource::idOf);
    FinalizerGuard.install(
        context,
        hygiene.observesOnly()
            ? primary -> assumeFinalizer(primary, controller.getFinalizerName())
            : null);
  }

  static <P extends HasMetadata> HygieneSource<P> of(EventSourceRetriever<P> sources) {
    List<EventSource<Hygiene, P>> found = sources.getEventSourcesFor(Hygiene.class);
    if (found.isEmpty()) {
      throw new IllegalStateException(
          "Controller %s has no Hygiene. Return JosdkHygiene.eventSource(context) from its reconciler's prepareEventSources."
              .formatted(sources.getControllerEventSource().configuration().getName()));
    }
    return (HygieneSource<P>) found.get(0);
  }

  Hygiene hygiene(Context<?> context) {
    reconciling.set(ResourceID.fromResource(context.getPrimaryResource()));
    if (!attached.getAndSet(true)
        && context.eventSourceRetriever() instanceof EventSourceManager<?> sources) {
      for (EventSource<?, ?> source : sources.getRegisteredEventSources()) {
        if (source instanceof InformerEventSource<?, ?> secondaries) {
          attachTo(secondaries);
        }
      }
    }
    return hygiene;
  }

  /** The informers of the kinds that the operator has named. */
  List<Informers<?>> informers() {
    return named;
  }

  /** Triggers a reconcile of the primaries that the library names for an event. */
  void wakeOwners(@Nullable HasMetadata before, @Nullable HasMetadata after) {
    for (OwnerName owner : hygiene.ownersToWake(before, after)) {
      wake(new ResourceID(owner.name(), owner.namespace().isEmpty() ? null : owner.namespace()));
    }
  }

  WakeUps wakeUps() {
    return wakeUps;
  }

  Primaries<P> primaries() {
    return primaries;
  }

  Set<HygienicDependentResource<?, P>> dependents() {
    return dependents;
  }

  @Override
  public Set<Hygiene> getSecondaryResources(P primary) {
    return Set.of();
  }

  @Override
  public void start() {
    cleanup.setStopped(false);
    onDemand.forEach(informers -> informers.setStopped(false));
    super.start();
  }

  @Override
  public void stop() {
    cleanup.setStopped(true);
    onDemand.forEach(informers -> informers.setStopped(true));
    alarms.clear();
    super.stop();
  }

  @Override
  public void changeNamespaces(Set<String> namespaces) {
    onDemand.forEach(informers -> informers.changeNamespaces(namespaces));
  }

  @Override
  public void onResourceCreated(P primary) {
    primaries.remember(primary);
    cleanup.cleanUpIfDeleting(primary);
  }

  // This cannot be an OnUpdateFilter, which can only drop events. It has to add those that the
  // SDK's generation filter drops.
  @Override
  public void onResourceUpdated(P now, P before) {
    primaries.remember(now);
    cleanup.cleanUpIfDeleting(now);
    Long generation = now.getMetadata().getGeneration();
    boolean leftToSdk =
        generation == null
            || !Objects.equals(generation, before.getMetadata().getGeneration())
            || now.isMarkedForDeletion();
    if (!leftToSdk
        && passesConfiguredFilters(now, before)
        && wakeUps.updates().isMeaningful(before, now)
        && !wakeUps.isOwnWrite(before, now, idOf(now))) {
      wake(ResourceID.fromResource(now));
    }
  }

  @Override
  public void onResourceDeleted(P primary) {
    hygiene.forget(primary);
  }

  private <R extends HasMetadata> void attachTo(InformerEventSource<R, ?> secondaries) {
    var configuration = secondaries.configuration();
    MeaningfulUpdates.attach(
        configuration.getInformerConfig(),
        wakeUps,
        configuration.getSecondaryToPrimaryMapper()::toPrimaryResourceIDs);
  }

  /**
   * The SDK reconciles no primary until its informer shows the finalizer, which a preview never
   * adds. So the finalizer is set on the informer's own object: since 5.3 the SDK ignores any other
   * copy that has the same resourceVersion.
   */
  private void assumeFinalizer(P cached, String finalizer) {
    hygiene
        .addFinalizer(cached, finalizer)
        .ifPresent(assumed -> cached.getMetadata().setFinalizers(assumed.getFinalizers()));
    if (primaries.cached(cached).filter(primary -> primary.hasFinalizer(finalizer)).isPresent()) {
      wake(ResourceID.fromResource(cached));
    }
  }

  private static Set<ResourceID> idOf(HasMetadata primary) {
    return Set.of(ResourceID.fromResource(primary));
  }

  private boolean passesConfiguredFilters(P now, P before) {
    return (informer.getGenericFilter() == null || informer.getGenericFilter().accept(now))
        && (informer.getOnUpdateFilter() == null
            || informer.getOnUpdateFilter().accept(now, before));
  }

  private void requeue(HasMetadata object, Class<P> primaryClass, Duration delay) {
    if (object.getKind().equals(HasMetadata.getKind(primaryClass))) {
      alarms.set(ResourceID.fromResource(object), delay);
    }
    ResourceID primary = reconciling.get();
    // On a thread that the operator started itself the primary is not known, so all are requeued.
    (primary == null ? primaries.ids() : Stream.of(primary)).forEach(id -> alarms.set(id, delay));
  }

  private void wake(ResourceID primary) {
    getEventHandler().handleEvent(new Event(primary));
  }

  private final class OwnerWaker implements ResourceEventHandler<HasMetadata> {
    @Override
    public void onAdd(HasMetadata object) {
      wakeOwners(null, object);
    }

    @Override
    public void onUpdate(HasMetadata before, HasMetadata after) {
      wakeOwners(before, after);
    }

    @Override
    public void onDelete(HasMetadata object, boolean finalStateUnknown) {
      wakeOwners(object, null);
    }
  }

  private final class WriterRecorder implements HygieneListener {
    @Override
    public void written(HasMetadata object, Outcome outcome, List<Change> changes) {
      writers.asMap().compute(object.getMetadata().getUid(), (uid, last) -> reconciling.get());
    }
  }
}

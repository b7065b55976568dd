package dev.hygiene.josdk;

import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.HygieneBuilder;
import dev.hygiene.fabric8.watch.UpdateFilter;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.EventSourceRetriever;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import io.javaoperatorsdk.operator.processing.event.source.ResourceEventAware;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one controller shares between its reconciles, and the wake-ups that the SDK lacks. */
final class HygieneSource<P extends HasMetadata> extends AbstractEventSource<Hygiene, P>
    implements ResourceEventAware<P> {
  private final Hygiene hygiene;
  private final UpdateFilter updates;
  private final InformerConfiguration<P> informer;
  private final Primaries<P> primaries;
  private final Alarms alarms = new Alarms(this::wake);
  private final Set<HygienicDependentResource<?, P>> dependents = new CopyOnWriteArraySet<>();

  // A requeue names the child, and not every child names its primary. One for each controller.
  @SuppressWarnings("ThreadLocalUsage")
  private final ThreadLocal<@Nullable ResourceID> reconciling = new ThreadLocal<>();

  HygieneSource(
      EventSourceContext<P> context, MetadataFilter filter, Consumer<HygieneBuilder> options) {
    super(Hygiene.class, "hygiene");
    var controller = context.getControllerConfiguration();
    updates = UpdateFilter.create(filter);
    informer = controller.getInformerConfig();
    primaries = new Primaries<>(context.getPrimaryCache());
    HygieneBuilder builder =
        Hygiene.builder(context.getClient(), controller.fieldManager())
            .filter(filter)
            .requeue((object, delay) -> requeue(delay));
    options.accept(builder);
    hygiene = builder.build();
  }

  static <P extends HasMetadata> Optional<HygieneSource<P>> find(EventSourceRetriever<P> sources) {
    return sources.getEventSourcesFor(Hygiene.class).stream()
        .findAny()
        .map(source -> (HygieneSource<P>) source);
  }

  static <P extends HasMetadata> HygieneSource<P> of(EventSourceRetriever<P> sources) {
    return find(sources)
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "Controller "
                        + sources.getControllerEventSource().configuration().getName()
                        + " has no Hygiene. Return JosdkHygiene.eventSource(context) from its"
                        + " reconciler's prepareEventSources."));
  }

  Hygiene hygiene(Context<?> context) {
    reconciling.set(ResourceID.fromResource(context.getPrimaryResource()));
    return hygiene;
  }

  UpdateFilter updates() {
    return updates;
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
  public void stop() {
    alarms.clear();
    super.stop();
  }

  // An OnUpdateFilter can only narrow the SDK's generation filter, and this has to widen it.
  @Override
  public void onResourceUpdated(P now, P before) {
    primaries.refresh(now);
    Long generation = now.getMetadata().getGeneration();
    boolean leftToSdk =
        generation == null
            || !Objects.equals(generation, before.getMetadata().getGeneration())
            || now.isMarkedForDeletion();
    if (!leftToSdk && authorAccepts(now, before) && updates.isMeaningful(before, now)) {
      wake(ResourceID.fromResource(now));
    }
  }

  @Override
  public void onResourceDeleted(P primary) {
    primaries.refresh(primary);
    hygiene.forget(primary);
  }

  private boolean authorAccepts(P now, P before) {
    return (informer.getGenericFilter() == null || informer.getGenericFilter().accept(now))
        && (informer.getOnUpdateFilter() == null
            || informer.getOnUpdateFilter().accept(now, before));
  }

  private void requeue(Duration delay) {
    ResourceID primary = reconciling.get();
    // On a thread of the author's own, any primary may be meant.
    (primary == null ? primaries.ids() : Stream.of(primary)).forEach(id -> alarms.set(id, delay));
  }

  private void wake(ResourceID primary) {
    getEventHandler().handleEvent(new Event(primary));
  }
}

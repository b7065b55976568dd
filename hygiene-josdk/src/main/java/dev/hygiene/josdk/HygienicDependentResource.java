package dev.hygiene.josdk;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.drift.Drift;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.RestartHash;
import dev.hygiene.fabric8.error.ForeignObjectException;
import dev.hygiene.fabric8.watch.UpdateFilter;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Ignore;
import io.javaoperatorsdk.operator.processing.dependent.Matcher.Result;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependentResourceConfig;
import io.javaoperatorsdk.operator.processing.event.EventSourceRetriever;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes the place of {@link KubernetesDependentResource}, and compares and writes through the
 * controller's {@link Hygiene}, whatever the kind. Its informer drops updates that change only
 * stamps. The controller needs {@link JosdkHygiene#eventSource}.
 *
 * <p>Most dependents extend {@link HygienicCrudDependentResource}. Extend this class to choose
 * among {@code Creator}, {@code Updater} and {@code Deleter}, or to do without an owner reference.
 *
 * @param <R> the dependent's class
 * @param <P> the primary's class
 */
@Ignore
public abstract class HygienicDependentResource<R extends HasMetadata, P extends HasMetadata>
    extends KubernetesDependentResource<R, P> {
  private static final Logger log = LoggerFactory.getLogger(HygienicDependentResource.class);

  private volatile UpdateFilter updates = UpdateFilter.create();

  /** Takes the dependent's class from the subclass's first type argument. */
  protected HygienicDependentResource() {}

  /** For this class of dependent. */
  protected HygienicDependentResource(Class<R> resourceType) {
    super(resourceType);
  }

  /** For this class of dependent, under this name. */
  protected HygienicDependentResource(Class<R> resourceType, @Nullable String name) {
    super(resourceType, name);
  }

  // Declared here, without a call to super, because its erased signature differs in SDK 5.3.
  @Override
  protected R desired(P primary, Context<P> context) {
    throw new IllegalStateException(name() + " has no desired state. Override desired().");
  }

  /**
   * For a workload, what its pods read from outside their template. Let the workload depend on the
   * dependents that write those inputs, and get them from {@link #input}.
   *
   * @return null, as by default, if there are no such inputs and restarts cannot be paused
   */
  protected @Nullable RestartHash restartHash(R desired, P primary, Context<P> context) {
    return null;
  }

  /**
   * A ConfigMap, Secret or other secondary for a restart hash: as a dependent desired it earlier in
   * this reconcile, or else as an informer has it. Desired comes first because a cache that lags,
   * or a rival's edit, must not roll pods.
   *
   * @return null if the primary has none of this name
   */
  protected final <T extends HasMetadata> @Nullable T input(
      Class<T> type, String name, Context<P> context) {
    return Stream.concat(
            AppliedDependents.of(context).desired(type),
            context.getSecondaryResourcesAsStream(type))
        .filter(object -> name.equals(object.getMetadata().getName()))
        .findFirst()
        .orElse(null);
  }

  @Override
  public Result<R> match(R actual, R desired, P primary, Context<P> context) {
    addReferenceHandlingMetadata(desired, primary);
    Hygiene hygiene = join(context.eventSourceRetriever()).hygiene(context);
    RestartHash hash = restartHash(desired, primary, context);
    Drift drift =
        hash == null ? hygiene.drift(desired, actual) : hygiene.drift(desired, actual, hash);
    if (drift.isEmpty()) {
      // This leaves a receipt and a result, which may tell of a pending restart. It writes only if
      // it has to read, and finds that the cache hid a start of pods.
      apply(desired, actual, hash, context);
    }
    return Result.computed(drift.isEmpty(), desired);
  }

  @Override
  public R create(R desired, P primary, Context<P> context) {
    R live = context.getClient().resource(desired).get();
    if (live != null && !mayTakeOver(live, primary, context)) {
      throw new ForeignObjectException(describe(live), describe(primary));
    }
    return write(desired, live, primary, context);
  }

  @Override
  public R update(R actual, R desired, P primary, Context<P> context) {
    return write(desired, actual, primary, context);
  }

  // The SDK calls this after every update(), also one that was held back or found nothing to do.
  @Override
  protected void onUpdated(P primary, R updated, R actual, Context<P> context) {
    if (!updated
        .getMetadata()
        .getResourceVersion()
        .equals(actual.getMetadata().getResourceVersion())) {
      super.onUpdated(primary, updated, actual, context);
    }
  }

  @Override
  protected InformerEventSource<R, P> createEventSource(EventSourceContext<P> context) {
    InformerEventSource<R, P> source = super.createEventSource(context);
    var authors = source.configuration().getInformerConfig().getOnUpdateFilter();
    // Ready conditions read a dependent's status.
    source.setOnUpdateFilter(
        (now, before) ->
            (authors == null || authors.accept(now, before))
                && updates.includingStatus().isMeaningful(before, now));
    return source;
  }

  // A managed workflow calls this as the controller is registered, before any dependent has run.
  @Override
  public void resolveEventSource(EventSourceRetriever<P> sources) {
    super.resolveEventSource(sources);
    join(sources);
  }

  private HygieneSource<P> join(EventSourceRetriever<P> sources) {
    HygieneSource<P> source = HygieneSource.of(sources);
    source.dependents().add(this);
    updates = source.updates();
    return source;
  }

  private R write(R desired, @Nullable R live, P primary, Context<P> context) {
    addReferenceHandlingMetadata(desired, primary);
    HygieneSource<P> source = join(context.eventSourceRetriever());
    if (live instanceof ConfigMap || live instanceof Secret) {
      source.dependents().forEach(dependent -> dependent.recordBaseline(primary, context));
    }
    return apply(desired, live, restartHash(desired, primary, context), context);
  }

  private R apply(R desired, @Nullable R live, @Nullable RestartHash hash, Context<P> context) {
    Hygiene hygiene = JosdkHygiene.of(context);
    ApplyResult<R> result =
        hash == null ? hygiene.apply(desired, live) : hygiene.apply(desired, live, hash);
    AppliedDependents.of(context).add(desired, result);
    return result.resource();
  }

  /** Stores what an adopted workload's pods have read, so that a crash cannot lose their roll. */
  private void recordBaseline(P primary, Context<P> context) {
    R desired;
    RestartHash hash;
    try {
      desired = desired(primary, context);
      hash = restartHash(desired, primary, context);
    } catch (RuntimeException e) {
      // Out of its turn, a dependent may lack what it needs. The baseline is then kept in memory.
      log.debug("{} cannot name its restart inputs yet", name(), e);
      return;
    }
    R live =
        eventSource().flatMap(source -> source.get(ResourceID.fromResource(desired))).orElse(null);
    if (hash != null
        && live != null
        && primariesOf(live).contains(ResourceID.fromResource(primary))) {
      R recorded = JosdkHygiene.of(context).recordBaseline(live, hash);
      onUpdated(primary, requireNonNullElse(recorded, live), live, context);
    }
  }

  /** Whether an object that the informer does not show as the primary's is nonetheless ours. */
  private boolean mayTakeOver(R live, P primary, Context<P> context) {
    String manager = context.getControllerConfiguration().fieldManager();
    Set<ResourceID> primaries = primariesOf(live);
    boolean orphanOfOurs =
        primaries.isEmpty()
            && live.getMetadata().getManagedFields().stream()
                .anyMatch(
                    entry ->
                        manager.equals(entry.getManager()) && "Apply".equals(entry.getOperation()));
    return orphanOfOurs
        || primaries.contains(ResourceID.fromResource(primary))
        || !configuration()
            .map(KubernetesDependentResourceConfig::createResourceOnlyIfNotExistingWithSSA)
            .orElse(true);
  }

  private Set<ResourceID> primariesOf(R live) {
    return eventSource()
        .map(source -> source.configuration().getSecondaryToPrimaryMapper())
        .map(mapper -> mapper.toPrimaryResourceIDs(live))
        .orElse(Set.of());
  }

  private static String describe(HasMetadata object) {
    return object.getKind() + " " + Cache.metaNamespaceKeyFunc(object);
  }
}

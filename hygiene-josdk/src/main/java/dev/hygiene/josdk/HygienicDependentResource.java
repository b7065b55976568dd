package dev.hygiene.josdk;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.Dependents;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.RestartHash;
import dev.hygiene.fabric8.error.ForeignObjectException;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Ignore;
import io.javaoperatorsdk.operator.processing.dependent.BulkDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.Matcher.Result;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependentResourceConfig;
import io.javaoperatorsdk.operator.processing.event.EventSourceRetriever;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replaces {@link KubernetesDependentResource}, and compares and writes any kind through the
 * controller's {@link Hygiene}. Its informer drops the events for its own writes, and for updates
 * that change only stamps. The controller needs {@link JosdkHygiene#eventSource}.
 *
 * <p>A workload rolls when the ConfigMaps and Secrets that its pods read have changed, whoever owns
 * them. For example, a Deployment dependent depends on a ConfigMap dependent, and the user changes
 * the config. Before the ConfigMap is updated, the Deployment gets a baseline of the old content if
 * it has none. Its restart hash then has the server's reply to that update, even if the informer
 * has not seen it yet. The hash differs, so the pods roll once.
 *
 * <p>Most dependents extend {@link HygienicCrudDependentResource}. Extend this class to choose
 * among {@code Creator}, {@code Updater} and {@code Deleter}, or to do without an owner reference.
 *
 * <p>It differs from the SDK's class in these ways:
 *
 * <ul>
 *   <li>Every kind is written with server-side apply, so {@code matcher} and {@code useSSA} do not
 *       affect the write. {@code createResourceOnlyIfNotExistingWithSSA} still does: someone else's
 *       object of the same name gives a {@link ForeignObjectException}.
 *   <li>A workload should {@code dependsOn} the dependents that write its ConfigMaps and Secrets.
 *       Otherwise it rolls only in a second reconcile, and twice if its template has changed too.
 *   <li>{@link #desired}, {@link #restartInputs} and {@link #restartHash} may be called before this
 *       dependent's turn, to store its baseline before a ConfigMap or Secret is written. If they
 *       throw then, the old content is remembered only in memory, and a crash before the workload's
 *       first write can lose that roll. The same holds for a standalone dependent, or one with an
 *       activation condition, that has not run yet.
 *   <li>Filters that are set with {@code setOnAddFilter} or {@code setOnUpdateFilter} on its
 *       informer are replaced, so put yours into the informer's configuration. An informer that
 *       dependents share drops only their own writes; give it {@link MeaningfulUpdates} to drop
 *       stamps too.
 * </ul>
 *
 * @param <R> the dependent's class
 * @param <P> the primary's class
 */
@Ignore
public abstract class HygienicDependentResource<R extends HasMetadata, P extends HasMetadata>
    extends KubernetesDependentResource<R, P> {
  private static final Logger log = LoggerFactory.getLogger(HygienicDependentResource.class);

  /** Names the change from release 0.1, whose {@link #input} gave desired objects. */
  private static final String DESIRED_INPUTS = "desired inputs";

  /**
   * The call of {@link #restartInputs} or {@link #restartHash} that a thread is in.
   *
   * @param asDesired whether {@link #input} is to return desired objects and not stored ones
   */
  private record Hashing(HasMetadata workload, boolean asDesired) {}

  private static final ThreadLocal<@Nullable Hashing> HASHING = new ThreadLocal<>();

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
   * Adjusts a workload's restart hash, which covers the ConfigMaps and Secrets that its pods refer
   * to. {@linkplain RestartHash.Builder#leaveOut Leave out} what the application reloads by itself,
   * or add what it reads in another way. It may be called more than once in a reconcile.
   */
  protected void restartInputs(
      RestartHash.Builder hash, R desired, P primary, Context<P> context) {}

  /**
   * A hand-built restart hash, in place of the one that the library builds. Get its inputs from
   * {@link #input}. Removing the override later rolls nothing.
   *
   * @return null, which is the default, for a hash of what the pods refer to
   */
  protected @Nullable RestartHash restartHash(R desired, P primary, Context<P> context) {
    return null;
  }

  /**
   * The stored form of a ConfigMap, Secret or other object, for use in a restart hash. It is the
   * result of a dependent that ran earlier in this reconcile, or else a secondary resource. Any
   * other object is read from the workload's namespace, and its changes trigger a reconcile. So it
   * includes keys that other controllers inject. It does not include a desired value that {@code
   * leaveToOthers} kept from being written, or another writer's edit that is about to be repaired.
   * Do not modify the object.
   *
   * @return null only if it does not exist
   */
  protected final <T extends HasMetadata> @Nullable T input(
      Class<T> type, String name, Context<P> context) {
    Hashing hashing = HASHING.get();
    boolean asDesired = hashing != null && hashing.asDesired();
    return Reconcile.of(context)
        .find(type, name)
        .map(apply -> type.cast(asDesired ? apply.desired() : apply.stored().get()))
        .or(
            () ->
                requireNonNullElseGet(context.getSecondaryResourcesAsStream(type), Stream::<T>empty)
                    .filter(object -> name.equals(object.getMetadata().getName()))
                    .findFirst())
        .or(() -> read(type, name, hashing, context))
        .orElse(null);
  }

  @Override
  public Result<R> match(R actual, R desired, P primary, Context<P> context) {
    Optional<ApplyResult<R>> idle =
        childOf(desired, actual, primary, context).applyIfUnchanged(actual);
    idle.ifPresent(result -> recordResult(desired, actual, result, context));
    return Result.computed(idle.isPresent(), desired);
  }

  @Override
  public R create(R desired, P primary, Context<P> context) {
    recordBaselinesBefore(desired, primary, context);
    Optional<ApplyResult<R>> created = childOf(desired, null, primary, context).applyIfAbsent();
    if (created.isPresent()) {
      return recordResult(desired, null, created.get(), context);
    }
    R live = context.getClient().resource(desired).require();
    if (!mayTakeOver(live, primary, context)) {
      throw new ForeignObjectException(describe(live), describe(primary));
    }
    return write(desired, live, primary, context);
  }

  @Override
  public R update(R actual, R desired, P primary, Context<P> context) {
    recordBaselinesBefore(desired, primary, context);
    return write(desired, actual, primary, context);
  }

  @Override
  protected void handleDelete(P primary, @Nullable R secondary, Context<P> context) {
    if (secondary != null) {
      JosdkHygiene.of(context).delete(secondary);
    }
  }

  @Override
  public void deleteTargetResource(P primary, R resource, ResourceID key, Context<P> context) {
    JosdkHygiene.of(context).delete(resource);
  }

  // An object that a preview only pretended to create has no resourceVersion, and must stay out of
  // the SDK's cache.
  @Override
  protected void onCreated(P primary, R created, Context<P> context) {
    if (created.getMetadata().getResourceVersion() != null) {
      super.onCreated(primary, created, context);
    }
  }

  // The SDK calls this after every update(), also one that was held back or found nothing to do.
  @Override
  protected void onUpdated(P primary, R updated, R actual, Context<P> context) {
    String version = updated.getMetadata().getResourceVersion();
    if (version != null && !version.equals(actual.getMetadata().getResourceVersion())) {
      super.onUpdated(primary, updated, actual, context);
    }
  }

  @Override
  protected InformerEventSource<R, P> createEventSource(EventSourceContext<P> context) {
    InformerEventSource<R, P> source = super.createEventSource(context);
    DependentFilter.of(source, false);
    return source;
  }

  // A managed workflow calls this as the controller is registered, before any dependent has run.
  @Override
  public void resolveEventSource(EventSourceRetriever<P> sources) {
    super.resolveEventSource(sources);
    register(sources);
  }

  private HygieneSource<P> register(EventSourceRetriever<P> sources) {
    HygieneSource<P> source = HygieneSource.of(sources);
    source.dependents().add(this);
    eventSource().ifPresent(informer -> DependentFilter.of(informer, true).attach(source));
    return source;
  }

  private Dependents dependents(P primary, Context<P> context) {
    // A test may use its context for several reconciles, so nothing that was read is kept for it.
    return MockedContext.isMock(context)
        ? JosdkHygiene.of(context).dependents(primary)
        : Reconcile.of(context)
            .dependents(register(context.eventSourceRetriever()).hygiene(context), primary);
  }

  private Dependents.Child<R> childOf(R desired, @Nullable R live, P primary, Context<P> context) {
    addReferenceHandlingMetadata(desired, primary);
    Dependents dependents = dependents(primary, context);
    Hashing stored = new Hashing(desired, false);
    RestartHash own = during(stored, () -> restartHash(desired, primary, context));
    if (own != null) {
      return dependents.child(
          desired,
          own.replacing(DESIRED_INPUTS, live, () -> asDesired(own, desired, primary, context)));
    }
    return dependents.child(
        desired,
        hash ->
            during(
                stored,
                () -> {
                  restartInputs(hash, desired, primary, context);
                  return hash;
                }));
  }

  /** The subclass's own hash as release 0.1 computed it, so that the upgrade rolls nothing. */
  private RestartHash asDesired(RestartHash own, R desired, P primary, Context<P> context) {
    try {
      return requireNonNullElse(
          during(new Hashing(desired, true), () -> restartHash(desired, primary, context)), own);
    } catch (RuntimeException e) {
      log.debug("{} needs its restart inputs as they are stored", name(), e);
      return own;
    }
  }

  private static <V> @Nullable V during(Hashing hashing, Supplier<@Nullable V> call) {
    HASHING.set(hashing);
    try {
      return call.get();
    } finally {
      HASHING.remove();
    }
  }

  private <T extends HasMetadata> Optional<T> read(
      Class<T> type, String name, @Nullable Hashing hashing, Context<P> context) {
    P primary = MockedContext.primaryOf(context);
    String namespace =
        (hashing == null ? primary : hashing.workload()).getMetadata().getNamespace();
    if (type == GenericKubernetesResource.class
        || (namespace == null && Namespaced.class.isAssignableFrom(type))) {
      throw new IllegalStateException(
          "%s cannot tell where to read its input %s %s, which is no secondary resource. Add an event source that makes it one."
              .formatted(name(), type.getSimpleName(), name));
    }
    return dependents(primary, context).input(type, requireNonNullElse(namespace, ""), name);
  }

  private R write(R desired, R live, P primary, Context<P> context) {
    return recordResult(
        desired, live, childOf(desired, live, primary, context).apply(live), context);
  }

  /**
   * Records a result for {@link #input} and {@link JosdkHygiene#results}. If the result is only the
   * copy of an informer that may strip fields, {@link #input} reads the whole object from the
   * server.
   */
  private R recordResult(R desired, @Nullable R cached, ApplyResult<R> result, Context<P> context) {
    R stored = result.resource();
    Supplier<HasMetadata> input = () -> stored;
    if (result.outcome() == Outcome.HELD_BACK) {
      input = () -> desired;
    } else if (mayStripFields() && stored.equals(cached)) {
      input = () -> requireNonNullElse(context.getClient().resource(stored).get(), desired);
    }
    Reconcile.of(context).add(new Reconcile.Applied(desired, result, input));
    return stored;
  }

  private boolean mayStripFields() {
    return eventSource()
        .map(informer -> informer.configuration().getInformerConfig().getItemStore())
        .isPresent();
  }

  /**
   * Before a ConfigMap or Secret is written, gives the primary's workloads a baseline if they have
   * none. Otherwise a crash before a workload's own write would lose its roll.
   */
  private void recordBaselinesBefore(R written, P primary, Context<P> context) {
    if (InputStore.KINDS.contains(written.getClass()) && !MockedContext.isMock(context)) {
      var all = register(context.eventSourceRetriever()).dependents();
      Reconcile.of(context)
          .recordBaselinesOnce(() -> all.forEach(each -> each.recordBaselines(primary, context)));
    }
  }

  private void recordBaselines(P primary, Context<P> context) {
    Map<ResourceID, R> stored = new HashMap<>();
    eventSource()
        .filter(informer -> informer.isRunning() && !InputStore.KINDS.contains(resourceType()))
        .ifPresent(
            informer ->
                informer
                    .getSecondaryResources(primary)
                    .forEach(live -> stored.put(ResourceID.fromResource(live), live)));
    boolean built = false;
    try {
      Collection<R> wanted = stored.isEmpty() ? List.of() : allDesired(primary, context);
      built = true;
      for (R desired : wanted) {
        R live = stored.get(ResourceID.fromResource(desired));
        if (live != null) {
          childOf(desired, null, primary, context).recordBaseline(live);
        }
      }
    } catch (RuntimeException e) {
      if (built && e instanceof KubernetesClientException) {
        throw e;
      }
      // This runs before the dependent's turn in the workflow, so what it needs may not exist yet.
      // The old content of the input is then remembered only in memory.
      log.debug("{} cannot name its restart inputs yet", name(), e);
    }
  }

  // This avoids the SDK's cache of desired states, which would keep one that was built too early.
  @SuppressWarnings("unchecked") // A bulk dependent has the same type arguments as its base class.
  private Collection<R> allDesired(P primary, Context<P> context) {
    return this instanceof BulkDependentResource<?, ?, ?> bulk
        ? ((BulkDependentResource<R, P, ?>) bulk).desiredResources(primary, context).values()
        : List.of(desired(primary, context));
  }

  /**
   * Whether to write an existing object that the informer did not show as this primary's. It may be
   * written if it maps to this primary, if we applied it and it has lost its primary, or if the
   * dependent's configuration allows overwriting. The library's own rule cannot judge this, since
   * the SDK ties a dependent to its primary by a mapper, and sets no controller reference.
   */
  private boolean mayTakeOver(R live, P primary, Context<P> context) {
    String manager = MockedContext.managerOf(context);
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

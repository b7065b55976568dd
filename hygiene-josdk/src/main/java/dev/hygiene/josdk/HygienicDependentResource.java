package dev.hygiene.josdk;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.drift.Drift;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.RestartHash;
import dev.hygiene.fabric8.error.ForeignObjectException;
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
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replaces {@link KubernetesDependentResource}, and compares and writes any kind through the
 * controller's {@link Hygiene}. Its informer drops the events for its own writes, and for updates
 * that change only stamps. The controller needs {@link JosdkHygiene#eventSource}.
 *
 * <p>For example, a Deployment dependent depends on a ConfigMap dependent, and the user changes the
 * config. Before the ConfigMap is updated, the Deployment gets a baseline of the old content if it
 * has none. The Deployment's {@link #restartHash} then gets the server's reply to that update from
 * {@link #input}, even if the informer has not seen it yet. The hash differs, so the pods roll
 * once.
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

  /** Longer than a repair is ever postponed in a fight. */
  private static final Duration REPAIR_LIFETIME = Duration.ofMinutes(1);

  private static final int REMEMBERED_REPAIRS = 1000;

  private static final String DESIRED_INPUTS = "desired inputs";
  private static final String BASELINE = "hygiene.dev/restart-inputs";

  /** The text that marks a baseline which was computed from the stored inputs. */
  private static final String MARK = "\"replacing " + DESIRED_INPUTS + "\"";

  /** While true, {@link #input} returns desired objects and not stored ones, as in release 0.1. */
  private static final ThreadLocal<Boolean> AS_DESIRED = ThreadLocal.withInitial(() -> false);

  /**
   * The replies to recent updates, by uid. While a repair is postponed, the restart hash uses this
   * version, so that the other writer's edit rolls no pod.
   */
  private final Map<String, R> recentUpdates =
      Caffeine.newBuilder()
          .maximumSize(REMEMBERED_REPAIRS)
          .expireAfterWrite(REPAIR_LIFETIME)
          .executor(Runnable::run)
          .<String, R>build()
          .asMap();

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
   * The restart hash of a workload: what its pods read from outside their template. Make the
   * workload depend on the dependents that write those inputs, and get them from {@link #input}.
   *
   * @return null, which is the default, if there are no such inputs and restarts need not be paused
   */
  protected @Nullable RestartHash restartHash(R desired, P primary, Context<P> context) {
    return null;
  }

  /**
   * The stored form of a ConfigMap, Secret or other secondary resource, for use in a restart hash.
   * It is the result of a dependent that ran earlier in this reconcile, or else an informer's copy.
   * So it includes keys that other controllers inject. It does not include a desired value that
   * {@code leaveToOthers} kept from being written, or another writer's edit that is about to be
   * repaired. Do not modify the object.
   *
   * @return null if the primary has none of this name
   */
  protected final <T extends HasMetadata> @Nullable T input(
      Class<T> type, String name, Context<P> context) {
    return AppliedDependents.of(context)
        .find(type, name)
        .map(apply -> type.cast(AS_DESIRED.get() ? apply.desired() : apply.stored().get()))
        .or(
            () ->
                context
                    .getSecondaryResourcesAsStream(type)
                    .filter(object -> name.equals(object.getMetadata().getName()))
                    .findFirst())
        .orElse(null);
  }

  @Override
  public Result<R> match(R actual, R desired, P primary, Context<P> context) {
    addReferenceHandlingMetadata(desired, primary);
    Hygiene hygiene = register(context.eventSourceRetriever()).hygiene(context);
    RestartHash hash = hashOf(desired, actual, primary, context);
    Optional<ApplyResult<R>> idle = hygiene.applyIfUnchanged(desired, actual, hash);
    if (idle.isPresent()) {
      recordResult(desired, actual, idle.get(), context);
      return Result.computed(true, desired);
    }
    Drift drift =
        hash == null ? hygiene.drift(desired, actual) : hygiene.drift(desired, actual, hash);
    if (drift.isEmpty()) {
      // The apply has a question for the server, such as what the pods have read. It writes only if
      // the answer shows a change.
      apply(desired, actual, hash, context);
    }
    return Result.computed(drift.isEmpty(), desired);
  }

  @Override
  public R create(R desired, P primary, Context<P> context) {
    addReferenceHandlingMetadata(desired, primary);
    Hygiene hygiene = register(context.eventSourceRetriever()).hygiene(context);
    var created = hygiene.applyIfAbsent(desired, hashOf(desired, null, primary, context));
    if (created.isPresent()) {
      return recordResult(desired, null, created.get(), context);
    }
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
    eventSource()
        .ifPresent(informer -> DependentFilter.of(informer, true).attach(source.wakeUps()));
    return source;
  }

  private R write(R desired, @Nullable R live, P primary, Context<P> context) {
    addReferenceHandlingMetadata(desired, primary);
    HygieneSource<P> source = register(context.eventSourceRetriever());
    if (live instanceof ConfigMap || live instanceof Secret) {
      source.dependents().forEach(dependent -> dependent.recordBaseline(primary, context));
    }
    return apply(desired, live, hashOf(desired, live, primary, context), context);
  }

  private R apply(R desired, @Nullable R live, @Nullable RestartHash hash, Context<P> context) {
    Hygiene hygiene = JosdkHygiene.of(context);
    ApplyResult<R> result =
        hash == null ? hygiene.apply(desired, live) : hygiene.apply(desired, live, hash);
    return recordResult(desired, live, result, context);
  }

  /**
   * Records a result for {@link #input} and {@link JosdkHygiene#results}. If the result is only the
   * copy of an informer that may strip fields, {@link #input} reads the whole object from the
   * server.
   */
  private R recordResult(R desired, @Nullable R cached, ApplyResult<R> result, Context<P> context) {
    R stored = result.resource();
    String uid = stored.getMetadata().getUid();
    Supplier<HasMetadata> input = () -> stored;
    if (result.outcome() == Outcome.UPDATED) {
      recentUpdates.put(uid, stored);
    } else if (result.outcome() == Outcome.HELD_BACK) {
      input = () -> recentUpdates.getOrDefault(uid, desired);
    } else if (mayStripFields() && stored.equals(cached)) {
      input = () -> requireNonNullElse(context.getClient().resource(stored).get(), desired);
    }
    AppliedDependents.of(context).add(new AppliedDependents.Applied(desired, result, input));
    return stored;
  }

  private boolean mayStripFields() {
    return eventSource()
        .map(informer -> informer.configuration().getInformerConfig().getItemStore())
        .isPresent();
  }

  /**
   * The subclass's restart hash. Release 0.1 hashed the desired form of the inputs, and later
   * releases hash the stored form. So while a workload's baseline lacks the {@link #MARK}, the hash
   * is computed both ways, and the pods do not roll if the old one still matches.
   */
  private @Nullable RestartHash hashOf(R desired, @Nullable R live, P primary, Context<P> context) {
    RestartHash hash = restartHash(desired, primary, context);
    if (hash == null) {
      return null;
    }
    RestartHash current = hash.replacing(DESIRED_INPUTS, hash);
    if (live == null
        || live.getMetadata().getAnnotations().getOrDefault(BASELINE, "").contains(MARK)) {
      return current;
    }
    AS_DESIRED.set(true);
    try {
      return hash.replacing(
          DESIRED_INPUTS, requireNonNullElse(restartHash(desired, primary, context), hash));
    } catch (RuntimeException e) {
      log.debug("{} needs its restart inputs as they are stored", name(), e);
      return current;
    } finally {
      AS_DESIRED.remove();
    }
  }

  /**
   * Gives this dependent's workload a baseline if it has none. This runs before a ConfigMap or
   * Secret is updated, so that a crash before the workload's own write cannot lose the roll.
   */
  private void recordBaseline(P primary, Context<P> context) {
    R desired;
    RestartHash hash;
    try {
      desired = desired(primary, context);
      hash = hashOf(desired, null, primary, context);
    } catch (RuntimeException e) {
      // This runs before the dependent's turn in the workflow, so what it needs may not exist yet.
      // The old content of the input is then remembered only in memory.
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

  /**
   * Whether to write an existing object that the informer did not show as this primary's. It may be
   * written if it maps to this primary, if we applied it and it has lost its primary, or if the
   * dependent's configuration allows overwriting.
   */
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

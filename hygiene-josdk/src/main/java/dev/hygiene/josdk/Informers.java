package dev.hygiene.josdk;

import static io.javaoperatorsdk.operator.api.reconciler.Constants.WATCH_ALL_NAMESPACES;

import dev.hygiene.fabric8.watch.ObjectCache;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.client.informers.ExceptionHandler;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.javaoperatorsdk.operator.OperatorException;
import io.javaoperatorsdk.operator.api.config.InformerStoppedHandler;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One kind's informers, one for each of a controller's namespaces, as a cache of the library.
 *
 * <p>They are fabric8's and not the SDK's, for three reasons. The SDK gives the informers of all
 * namespaces one item store, from which each removes the others' objects when it lists. It cannot
 * try an informer and go on without it. And its event source has no constructor that is free of
 * deprecation in all versions.
 */
class Informers<R extends HasMetadata> implements ObjectCache {
  private static final String BY_OWNER = "hygiene.dev/owners";

  /** A list of ConfigMaps or Secrets is fetched in pages, so that it is never in memory at once. */
  private static final long PAGE = 500;

  private final Class<R> kind;
  private final String apiVersion;
  private final String kindName;
  private final String selector;
  private final EventSourceContext<?> controller;
  private final ResourceEventHandler<HasMetadata> handler;
  private final Map<String, SharedIndexInformer<R>> byNamespace = new ConcurrentHashMap<>();

  /** Null until the controller's namespaces are changed. */
  private volatile @Nullable Set<String> changedNamespaces;

  /**
   * Sends no request.
   *
   * @param selector a label selector; empty for all objects
   */
  Informers(
      Class<R> kind,
      String selector,
      EventSourceContext<?> controller,
      ResourceEventHandler<HasMetadata> handler) {
    this.kind = kind;
    this.apiVersion = HasMetadata.getApiVersion(kind);
    this.kindName = HasMetadata.getKind(kind);
    this.selector = selector;
    this.controller = controller;
    this.handler = handler;
  }

  Class<R> kind() {
    return kind;
  }

  boolean isOf(String version, String name) {
    return kindName.equals(name) && apiVersion.equals(version);
  }

  /** Takes effect at the next {@link #start}. */
  void setNamespaces(Set<String> namespaces) {
    changedNamespaces = Set.copyOf(namespaces);
  }

  /**
   * Starts the informers that are not running, and waits until they watch.
   *
   * @param keepTrying whether an informer whose first list or watch fails tries again
   * @throws OperatorException if one has failed, or the time is up
   */
  synchronized void start(boolean keepTrying, Duration timeout) {
    Set<String> namespaces = namespaces();
    byNamespace.forEach(
        (namespace, informer) -> {
          if (!namespaces.contains(namespace) || !informer.isRunning()) {
            byNamespace.remove(namespace);
            informer.stop();
          }
        });
    List<SharedIndexInformer<R>> added = new ArrayList<>();
    for (String namespace : namespaces) {
      if (!byNamespace.containsKey(namespace)) {
        SharedIndexInformer<R> informer = create(namespace, keepTrying);
        byNamespace.put(namespace, informer);
        added.add(informer);
      }
    }
    // The library takes an event as proof that its kind is watched. So informers that the caller
    // stops on a failure get the handler only once all of them watch.
    if (keepTrying) {
      added.forEach(this::listen);
    }
    try {
      CompletableFuture.allOf(
              added.stream()
                  .map(informer -> informer.start().toCompletableFuture())
                  .toArray(CompletableFuture<?>[]::new))
          .get(timeout.toMillis(), TimeUnit.MILLISECONDS);
      if (!keepTrying) {
        added.forEach(this::listen);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new OperatorException(e);
    } catch (ExecutionException | TimeoutException e) {
      throw new OperatorException(
          "Controller %s cannot watch %s in the namespaces %s. Check that its role has list and watch on them."
              .formatted(
                  controller.getControllerConfiguration().getName(),
                  HasMetadata.getFullResourceName(kind),
                  namespaces),
          e);
    }
  }

  /** A handler that is added to a running informer first gets the objects that it holds. */
  private void listen(SharedIndexInformer<R> informer) {
    informer.addEventHandler(handler);
    var operator = controller.getControllerConfiguration().getConfigurationService();
    InformerStoppedHandler onStop = operator.getInformerStoppedHandler().orElse(null);
    if (onStop != null) {
      var unused = informer.stopped().whenComplete((none, error) -> onStop.onStop(informer, error));
    }
  }

  synchronized void stop() {
    byNamespace.values().forEach(SharedIndexInformer::stop);
    byNamespace.clear();
  }

  boolean isWatching() {
    for (SharedIndexInformer<R> informer : byNamespace.values()) {
      if (!(informer.isRunning() && informer.hasSynced() && informer.isWatching())) {
        return false;
      }
    }
    return !byNamespace.isEmpty();
  }

  @Override
  public boolean watches(String version, String name) {
    return isOf(version, name) && isWatching();
  }

  @Override
  public boolean spansNamespaces() {
    return namespaces().contains(WATCH_ALL_NAMESPACES);
  }

  @Override
  public @Nullable HasMetadata get(String namespace, String name) {
    SharedIndexInformer<R> informer =
        byNamespace.getOrDefault(WATCH_ALL_NAMESPACES, byNamespace.get(namespace));
    return informer == null
        ? null
        : informer.getStore().getByKey(Cache.namespaceKeyFunc(namespace, name));
  }

  @Override
  public List<R> ownedBy(String uid) {
    List<R> owned = new ArrayList<>();
    byNamespace
        .values()
        .forEach(informer -> owned.addAll(informer.getIndexer().byIndex(BY_OWNER, uid)));
    return owned;
  }

  @Override
  public String resourceVersion() {
    return "";
  }

  private Set<String> namespaces() {
    if (!Namespaced.class.isAssignableFrom(kind)) {
      return Set.of(WATCH_ALL_NAMESPACES);
    }
    Set<String> namespaces =
        changedNamespaces == null
            ? controller.getControllerConfiguration().getEffectiveNamespaces()
            : changedNamespaces;
    return namespaces.isEmpty() ? Set.of(WATCH_ALL_NAMESPACES) : namespaces;
  }

  private SharedIndexInformer<R> create(String namespace, boolean keepTrying) {
    var all = controller.getClient().resources(kind);
    var objects =
        (namespace.equals(WATCH_ALL_NAMESPACES) ? all.inAnyNamespace() : all.inNamespace(namespace))
            .withLabelSelector(selector.isEmpty() ? null : selector);
    SharedIndexInformer<R> informer =
        InputStore.KINDS.contains(kind)
            ? objects.withLimit(PAGE).runnableInformer(0).itemStore(new InputStore<>(controller))
            : objects.runnableInformer(0);
    informer.addIndexers(
        Map.of(
            BY_OWNER,
            object ->
                object.getMetadata().getOwnerReferences().stream()
                    .map(OwnerReference::getUid)
                    .toList()));
    return keepTrying
        ? informer.exceptionHandler(
            (started, error) -> !ExceptionHandler.isDeserializationException(error))
        : informer;
  }
}

package dev.hygiene.samples.tunnel;

import dev.hygiene.fabric8.ExternalSystem;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.HygieneBuilder;
import dev.hygiene.fabric8.listen.HygieneListener;
import dev.hygiene.fabric8.listen.KubernetesEvents;
import dev.hygiene.fabric8.watch.UpdateFilter;
import dev.hygiene.samples.tunnel.api.Tunnel;
import dev.hygiene.samples.tunnel.api.TunnelBinding;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Wires informers, the queue and the library together. The unit of work is one tunnel. */
public final class TunnelOperator implements AutoCloseable {
  static final String NAME = "tunnel-operator";

  /** The objects of one commit arrive one by one. This lets them share a rollout. */
  private static final Duration GATHER = Duration.ofMillis(200);

  private final SharedIndexInformer<Tunnel> tunnels;
  private final SharedIndexInformer<TunnelBinding> bindings;
  private final List<SharedIndexInformer<? extends HasMetadata>> informers;
  private final Reconciler reconciler;
  private final WorkQueue queue = new WorkQueue(this::reconcile);

  private TunnelOperator(
      KubernetesClient client,
      @Nullable String namespace,
      DnsProvider provider,
      HygieneListener... listeners) {
    tunnels = informer(client, namespace, Tunnel.class, Map.of());
    bindings = informer(client, namespace, TunnelBinding.class, Map.of());
    var configMaps = informer(client, namespace, ConfigMap.class, Connector.MANAGED);
    var deployments = informer(client, namespace, Deployment.class, Connector.MANAGED);
    informers = List.of(tunnels, bindings, configMaps, deployments);
    ExternalSystem<String> dns = ExternalSystem.of("dns", provider::upsert, provider::delete);
    HygieneBuilder builder =
        Hygiene.builder(client, NAME)
            .cache(configMaps)
            .cache(deployments)
            .externalSystem(dns)
            .listener(new KubernetesEvents(client, NAME))
            .requeue((object, delay) -> queue.add(keyOf(object), delay));
    List.of(listeners).forEach(builder::listener);
    Hygiene hygiene = builder.build();
    configMaps.addEventHandler(hygiene.waking(tunnel -> queue.add(tunnel.key(), GATHER)));
    deployments.addEventHandler(hygiene.waking(tunnel -> queue.add(tunnel.key(), GATHER)));
    reconciler =
        new Reconciler(
            hygiene, dns, tunnels.getStore(), bindings.getStore(), configMaps.getStore());
  }

  /**
   * Starts the operator, and returns once it has read the cluster.
   *
   * @param namespace the one to watch; null for all
   * @param listeners hear what the library does, besides the log and Events
   */
  public static TunnelOperator start(
      KubernetesClient client,
      @Nullable String namespace,
      DnsProvider dns,
      HygieneListener... listeners) {
    TunnelOperator operator = new TunnelOperator(client, namespace, dns, listeners);
    try {
      operator.watch();
      return operator;
    } catch (RuntimeException e) {
      operator.close();
      throw e;
    }
  }

  private void watch() {
    var filling = informers.stream().map(each -> each.start().toCompletableFuture()).toList();
    filling.forEach(CompletableFuture::join);
    // A reconcile on a half-filled cache would drop routes, so these handlers come last. They are
    // told of every object that exists already.
    ResourceEventHandler<HasMetadata> wake =
        onChange(
            (before, after) ->
                Stream.of(before, after).filter(Objects::nonNull).forEach(this::wake));
    tunnels.addEventHandler(UpdateFilter.create().wrap(wake));
    bindings.addEventHandler(UpdateFilter.create().wrap(wake));
    bindings.addEventHandler(onChange(this::offerReleasedHostnames));
  }

  /** A hostname that one binding lets go may be wanted by a binding of any other tunnel. */
  private void offerReleasedHostnames(
      @Nullable TunnelBinding before, @Nullable TunnelBinding after) {
    Set<String> kept = after == null ? Set.of() : after.status().held();
    if (before != null && !kept.containsAll(before.status().held())) {
      tunnels.getStore().list().forEach(this::wake);
    }
  }

  private void wake(HasMetadata object) {
    queue.add(keyOf(object), GATHER);
  }

  private void reconcile(String key) {
    if (!reconciler.reconcile(key)) {
      // An edit wakes us sooner. The removal of a stranger's object with a child's name does not.
      queue.add(key, Duration.ofMinutes(5));
    }
  }

  /** The namespace and name of the object's tunnel. Children have their tunnel's name. */
  static String keyOf(HasMetadata object) {
    ObjectMeta metadata = object.getMetadata();
    return Cache.namespaceKeyFunc(
        metadata.getNamespace(),
        object instanceof TunnelBinding binding ? binding.tunnelRef().name() : metadata.getName());
  }

  /** Completes when the operator is closed, or fails if an informer gives up before that. */
  CompletableFuture<?> stopped() {
    return CompletableFuture.anyOf(
        informers.stream()
            .map(informer -> informer.stopped().toCompletableFuture())
            .toArray(CompletableFuture<?>[]::new));
  }

  @Override
  public void close() {
    queue.close();
    informers.forEach(SharedIndexInformer::close);
  }

  private static <T extends HasMetadata> SharedIndexInformer<T> informer(
      KubernetesClient client,
      @Nullable String namespace,
      Class<T> type,
      Map<String, String> labels) {
    var all = client.resources(type);
    return (namespace == null ? all.inAnyNamespace() : all.inNamespace(namespace))
        .withLabels(labels)
        .runnableInformer(0);
  }

  private static <T> ResourceEventHandler<T> onChange(BiConsumer<@Nullable T, @Nullable T> action) {
    return new ResourceEventHandler<>() {
      @Override
      public void onAdd(T object) {
        action.accept(null, object);
      }

      @Override
      public void onUpdate(T before, T after) {
        action.accept(before, after);
      }

      @Override
      public void onDelete(T object, boolean finalStateUnknown) {
        action.accept(object, null);
      }
    };
  }
}

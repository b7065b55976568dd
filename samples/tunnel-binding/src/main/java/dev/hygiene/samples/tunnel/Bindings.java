package dev.hygiene.samples.tunnel;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.samples.tunnel.api.BindingStatus;
import dev.hygiene.samples.tunnel.api.TunnelBinding;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.informers.cache.Store;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The informer's bindings, and our own writes that it has not seen yet. A status from before our
 * last write would make us call the DNS provider twice, or give a hostname away.
 */
final class Bindings {
  static final String FINALIZER = "tunnels.hygiene.dev/dns-records";

  private static final Comparator<ObjectMeta> OLDEST_FIRST =
      Comparator.comparing(ObjectMeta::getCreationTimestamp)
          .thenComparing(ObjectMeta::getNamespace)
          .thenComparing(ObjectMeta::getName);

  private final Hygiene hygiene;
  private final Store<TunnelBinding> cache;
  private final Map<String, TunnelBinding> written = new HashMap<>();

  Bindings(Hygiene hygiene, Store<TunnelBinding> cache) {
    this.hygiene = hygiene;
    this.cache = cache;
  }

  /** All bindings, oldest first. */
  List<TunnelBinding> list() {
    List<TunnelBinding> cached = cache.list();
    written.keySet().retainAll(cached.stream().map(Bindings::uid).collect(Collectors.toSet()));
    return cached.stream()
        .map(this::latest)
        .sorted(Comparator.comparing(TunnelBinding::getMetadata, OLDEST_FIRST))
        .toList();
  }

  TunnelBinding latest(TunnelBinding binding) {
    TunnelBinding ours = written.get(uid(binding));
    return ours != null && version(ours) > version(binding) ? ours : binding;
  }

  /** Returns the status that the server has stored. */
  BindingStatus applyStatus(TunnelBinding binding, BindingStatus status) {
    return remember(hygiene.applyStatus(latest(binding), status).resource()).status();
  }

  /** Returns false if the binding is gone or going. */
  boolean addFinalizer(TunnelBinding binding) {
    return hygiene.addFinalizer(latest(binding), FINALIZER).map(this::remember).isPresent();
  }

  void removeFinalizer(TunnelBinding binding) {
    hygiene.removeFinalizer(latest(binding), FINALIZER).ifPresent(this::remember);
  }

  private TunnelBinding remember(TunnelBinding reply) {
    written.put(uid(reply), reply);
    return reply;
  }

  private static String uid(TunnelBinding binding) {
    return binding.getMetadata().getUid();
  }

  private static long version(TunnelBinding binding) {
    return Long.parseLong(binding.getMetadata().getResourceVersion());
  }
}

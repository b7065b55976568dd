package dev.hygiene.samples.tunnel;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.samples.tunnel.api.BindingStatus;
import dev.hygiene.samples.tunnel.api.TunnelBinding;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.informers.cache.Store;
import java.util.Comparator;
import java.util.List;

/**
 * The informer's bindings, with our own writes that it has not seen yet. A status from before our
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

  Bindings(Hygiene hygiene, Store<TunnelBinding> cache) {
    this.hygiene = hygiene;
    this.cache = cache;
  }

  /** All bindings, oldest first. */
  List<TunnelBinding> list() {
    return cache.list().stream()
        .flatMap(cached -> hygiene.latest(cached).stream())
        .sorted(Comparator.comparing(TunnelBinding::getMetadata, OLDEST_FIRST))
        .toList();
  }

  BindingStatus status(TunnelBinding binding) {
    return hygiene.latest(binding).orElse(binding).status();
  }

  /** Returns the status that the server has stored. */
  BindingStatus applyStatus(TunnelBinding binding, BindingStatus status) {
    return hygiene.applyStatus(hygiene.latest(binding).orElse(binding), status).resource().status();
  }

  /** Returns false if the binding is gone or going. */
  boolean addFinalizer(TunnelBinding binding) {
    return hygiene.addFinalizer(binding, FINALIZER).isPresent();
  }

  void removeFinalizer(TunnelBinding binding) {
    hygiene.removeFinalizer(binding, FINALIZER);
  }
}

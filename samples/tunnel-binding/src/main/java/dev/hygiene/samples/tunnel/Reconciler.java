package dev.hygiene.samples.tunnel;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.fabric8.Children;
import dev.hygiene.fabric8.Conditions;
import dev.hygiene.fabric8.ExternalSystem;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.samples.tunnel.api.BindingStatus;
import dev.hygiene.samples.tunnel.api.Tunnel;
import dev.hygiene.samples.tunnel.api.TunnelBinding;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.cache.Store;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Brings one tunnel and its bindings up to date. When they are already, it sends no request. */
final class Reconciler {
  /** An earlier release kept DNS records in a binding's status, under this finalizer. */
  private static final String EARLIER_FINALIZER = "tunnels.hygiene.dev/dns-records";

  private static final Comparator<ObjectMeta> OLDEST_FIRST =
      Comparator.comparing(ObjectMeta::getCreationTimestamp)
          .thenComparing(ObjectMeta::getNamespace)
          .thenComparing(ObjectMeta::getName);

  private final Hygiene hygiene;
  private final ExternalSystem<String> dns;
  private final Store<Tunnel> tunnels;
  private final Store<TunnelBinding> bindings;
  private final Store<ConfigMap> configMaps;

  Reconciler(
      Hygiene hygiene,
      ExternalSystem<String> dns,
      Store<Tunnel> tunnels,
      Store<TunnelBinding> bindings,
      Store<ConfigMap> configMaps) {
    this.hygiene = hygiene;
    this.dns = dns;
    this.tunnels = tunnels;
    this.bindings = bindings;
    this.configMaps = configMaps;
  }

  /**
   * Does all that it can, so that one object's failure harms no other. Then it throws if a retry
   * may help.
   *
   * @return false if the server has refused something
   */
  boolean reconcile(String key) {
    Tunnel cached = tunnels.getByKey(key);
    Tunnel tunnel = cached == null || cached.isMarkedForDeletion() ? null : cached;
    List<Rule> stored =
        Optional.ofNullable(configMaps.getByKey(key))
            .flatMap(hygiene::latest)
            .map(Ingress::read)
            .orElse(List.of());
    List<Claim> claims = Claim.settle(key, tunnel, latestBindings(), stored);
    Failures failures = new Failures();

    if (tunnel != null) {
      failures.attempt(tunnel, () -> applyChildren(tunnel, claims));
    }
    // Bindings that let a hostname go come last, so that a record which passes to another stays in
    // place.
    for (Claim claim : claims.stream().sorted(Comparator.comparing(Claim::releasesAny)).toList()) {
      failures.attempt(claim.binding(), () -> applyRecords(claim, tunnel));
      failures.attempt(claim.binding(), () -> report(claim, tunnel, failures));
    }
    return failures.conclude();
  }

  /**
   * All bindings, oldest first. A status from before our last write would make us give a hostname
   * away.
   */
  private List<TunnelBinding> latestBindings() {
    return bindings.list().stream()
        .flatMap(cached -> hygiene.latest(cached).stream())
        .sorted(Comparator.comparing(TunnelBinding::getMetadata, OLDEST_FIRST))
        .toList();
  }

  private void applyChildren(Tunnel tunnel, List<Claim> claims) {
    try {
      var children = List.of(Connector.configMap(tunnel, claims), Connector.deployment(tunnel));
      hygiene.applyStatus(tunnel, hygiene.applyChildren(tunnel, children).ready());
    } catch (KubernetesClientException e) {
      hygiene.applyStatus(tunnel, Conditions.failed(tunnel, e));
      throw e;
    }
  }

  private void applyRecords(Claim claim, @Nullable Tunnel tunnel) {
    TunnelBinding binding = claim.binding();
    Map<String, String> addresses = new HashMap<>();
    claim
        .hostnames()
        .forEach(hostname -> addresses.put(hostname, requireNonNull(tunnel).getSpec().address()));
    var records =
        Boolean.TRUE.equals(binding.tunnelRef().disableDNSUpdates())
            ? dns.abandoned()
            : dns.records(addresses)
                .adopting(requireNonNullElse(binding.status().dnsRecords(), Map.of()));
    Condition inStep = hygiene.applyChildren(binding, Children.of().add(records)).ready();
    if (inStep.getStatus().equals("True") || binding.isMarkedForDeletion()) {
      hygiene
          .latest(binding)
          .ifPresent(latest -> hygiene.removeFinalizer(latest, EARLIER_FINALIZER));
    }
  }

  private static Condition readiness(Claim claim, @Nullable Tunnel tunnel, Failures failures) {
    TunnelBinding binding = claim.binding();
    String name = binding.tunnelRef().name();
    RuntimeException failure = failures.of(binding);
    if (failure != null) {
      return Conditions.failed(binding, failure);
    } else if (binding.isMarkedForDeletion()) {
      return notReady(binding, "Deleting", "");
    } else if (tunnel == null) {
      return notReady(
          binding,
          "TunnelNotFound",
          "This namespace has no Tunnel " + name + ". Create it, or correct tunnelRef.name.");
    } else if (claim.excess() != null) {
      return notReady(binding, "TooLarge", claim.excess());
    } else if (!claim.conflicts().isEmpty()) {
      return notReady(binding, "HostnameConflict", String.join(" ", claim.conflicts()));
    } else if (failures.of(tunnel) != null) {
      return notReady(binding, "TunnelFailed", "See the status of Tunnel " + name + ".");
    }
    return Conditions.of(binding, "Ready", true, "Bound", "");
  }

  private void report(Claim claim, @Nullable Tunnel tunnel, Failures failures) {
    TunnelBinding binding = hygiene.latest(claim.binding()).orElse(claim.binding());
    BindingStatus last = binding.status();
    hygiene.applyStatus(
        binding,
        new BindingStatus(
            claim.binding().getMetadata().getGeneration(),
            Conditions.update(last.conditions(), readiness(claim, tunnel, failures)),
            String.join(",", claim.hostnames()),
            claim.rules().stream()
                .map(rule -> new BindingStatus.Route(rule.hostname(), rule.service()))
                .toList(),
            binding.hasFinalizer(EARLIER_FINALIZER) ? last.dnsRecords() : null));
  }

  private static Condition notReady(HasMetadata resource, String reason, String message) {
    return Conditions.of(resource, "Ready", false, reason, message);
  }
}

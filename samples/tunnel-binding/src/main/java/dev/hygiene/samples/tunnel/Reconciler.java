package dev.hygiene.samples.tunnel;

import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.Conditions;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.samples.tunnel.api.BindingStatus;
import dev.hygiene.samples.tunnel.api.Tunnel;
import dev.hygiene.samples.tunnel.api.TunnelBinding;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.cache.Store;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Brings one tunnel and its bindings up to date. When they are already, it sends no request. */
final class Reconciler {
  private final Hygiene hygiene;
  private final Store<Tunnel> tunnels;

  private final Store<ConfigMap> configMaps;
  private final Bindings bindings;
  private final DnsRecords records;

  Reconciler(
      Hygiene hygiene,
      DnsProvider dns,
      Store<Tunnel> tunnels,
      Store<TunnelBinding> bindings,
      Store<ConfigMap> configMaps) {
    this.configMaps = configMaps;
    this.hygiene = hygiene;
    this.tunnels = tunnels;

    this.bindings = new Bindings(hygiene, bindings);
    this.records = new DnsRecords(dns, this.bindings);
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
    List<Claim> claims = Claim.settle(key, tunnel, bindings.list(), stored);
    Failures failures = new Failures();

    if (tunnel != null) {
      failures.attempt(tunnel, () -> applyChildren(tunnel, claims));
      for (Claim claim : claims) {
        failures.attempt(claim.binding(), () -> publish(claim, tunnel));
      }
    }
    // After all publishing, so that a record which passes to another binding stays in place.
    for (Claim claim : claims) {
      TunnelBinding binding = claim.binding();
      failures.attempt(binding, () -> records.retract(claim));
      failures.attempt(binding, () -> report(claim, readiness(claim, tunnel, failures)));
      if (binding.isMarkedForDeletion() && failures.of(binding) == null) {
        failures.attempt(binding, () -> bindings.removeFinalizer(binding));
      }
    }
    return failures.conclude();
  }

  private void applyChildren(Tunnel tunnel, List<Claim> claims) {
    Deployment connector = Children.deployment(tunnel);
    RestartDecision restart;
    try {
      restart =
          hygiene
              .applyChildren(tunnel, List.of(Children.configMap(tunnel, claims), connector))
              .of(connector)
              .restart();
    } catch (KubernetesClientException e) {
      report(tunnel, failed(tunnel, e));
      throw e;
    }
    report(
        tunnel,
        restart.isPending()
            ? notReady(tunnel, "RestartPending", restart.toString())
            : Conditions.of(tunnel, "Ready", true, "Applied", ""));
  }

  private void publish(Claim claim, Tunnel tunnel) {
    // The finalizer comes first, or a deletion could leave a record behind.
    if (bindings.addFinalizer(claim.binding())) {
      records.publish(claim, tunnel.getSpec().address());
    }
  }

  private static Condition readiness(Claim claim, @Nullable Tunnel tunnel, Failures failures) {
    TunnelBinding binding = claim.binding();
    String name = binding.tunnelRef().name();
    RuntimeException failure = failures.of(binding);
    if (failure != null) {
      return failed(binding, failure);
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

  private void report(Tunnel tunnel, Condition ready) {
    List<Condition> existing = tunnel.getStatus() == null ? null : tunnel.getStatus().conditions();
    hygiene.applyStatus(
        tunnel,
        new Tunnel.Status(
            tunnel.getMetadata().getGeneration(), Conditions.update(existing, ready)));
  }

  private void report(Claim claim, Condition ready) {
    BindingStatus last = bindings.status(claim.binding());
    bindings.applyStatus(
        claim.binding(),
        new BindingStatus(
            claim.binding().getMetadata().getGeneration(),
            Conditions.update(last.conditions(), ready),
            String.join(",", claim.hostnames()),
            claim.rules().stream()
                .map(rule -> new BindingStatus.Route(rule.hostname(), rule.service()))
                .toList(),
            last.dnsRecords()));
  }

  private static Condition failed(HasMetadata resource, RuntimeException e) {
    return notReady(
        resource, Failures.isRefusal(e) ? "Refused" : "Failed", String.valueOf(e.getMessage()));
  }

  private static Condition notReady(HasMetadata resource, String reason, String message) {
    return Conditions.of(resource, "Ready", false, reason, message);
  }
}

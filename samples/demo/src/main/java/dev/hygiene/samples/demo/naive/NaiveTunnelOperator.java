package dev.hygiene.samples.demo.naive;

import dev.hygiene.samples.tunnel.Connector;
import dev.hygiene.samples.tunnel.DnsProvider;
import dev.hygiene.samples.tunnel.api.Tunnel;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends the user's whole object back, copies every label to the pods, and calls the DNS provider
 * whenever it reconciles a binding. It wakes only for a new generation of a binding.
 */
public final class NaiveTunnelOperator {
  private static final Logger LOG = LoggerFactory.getLogger(NaiveTunnelOperator.class);

  private final KubernetesClient client;
  private final DnsProvider dns;
  private final ExecutorService worker = Executors.newSingleThreadExecutor();
  private final Set<String> waiting = ConcurrentHashMap.newKeySet();

  private NaiveTunnelOperator(KubernetesClient client, DnsProvider dns) {
    this.client = client;
    this.dns = dns;
  }

  /** Starts on the client's namespace, and returns what stops it. */
  public static AutoCloseable start(KubernetesClient client, DnsProvider dns) {
    var operator = new NaiveTunnelOperator(client, dns);
    var informer = client.resources(LegacyBinding.class).inform(operator.onNewGeneration());
    return () -> {
      informer.close();
      operator.worker.shutdownNow();
      operator.worker.awaitTermination(30, TimeUnit.SECONDS);
    };
  }

  private ResourceEventHandler<LegacyBinding> onNewGeneration() {
    return new ResourceEventHandler<>() {
      @Override
      public void onAdd(LegacyBinding binding) {
        enqueue(binding.getMetadata().getName());
      }

      @Override
      public void onUpdate(LegacyBinding before, LegacyBinding after) {
        if (!before.getMetadata().getGeneration().equals(after.getMetadata().getGeneration())) {
          onAdd(after);
        }
      }

      @Override
      public void onDelete(LegacyBinding binding, boolean finalStateUnknown) {}
    };
  }

  private void enqueue(String name) {
    if (waiting.add(name)) {
      worker.execute(
          () -> {
            waiting.remove(name);
            try {
              reconcile(client.resources(LegacyBinding.class).withName(name).require());
            } catch (KubernetesClientException e) {
              LOG.warn("Reconciling {} failed", name, e);
              if (e.getCode() == 409) {
                enqueue(name);
              }
            }
          });
    }
  }

  private void reconcile(LegacyBinding binding) {
    binding.addFinalizer("tunnels.hygiene.dev/dns-records");
    binding.getMetadata().getLabels().put("tunnels.hygiene.dev/tunnel", binding.tunnelRef.name);
    // The first fault: this also sends every default of the class.
    client.resource(binding).update();

    Tunnel tunnel = client.resources(Tunnel.class).withName(binding.tunnelRef.name).require();
    applyChildren(tunnel);
    for (LegacyBinding.Subject subject : binding.subjects) {
      String fqdn = subject.spec.fqdn;
      // The second: nothing remembers what the provider already has.
      dns.upsert(
          fqdn.isEmpty() ? subject.name + "." + tunnel.getSpec().domain() : fqdn,
          tunnel.getSpec().address());
    }
  }

  private void applyChildren(Tunnel tunnel) {
    List<LegacyBinding.Subject> subjects =
        client.resources(LegacyBinding.class).list().getItems().stream()
            .filter(binding -> binding.tunnelRef.name.equals(tunnel.getMetadata().getName()))
            .flatMap(binding -> binding.subjects.stream())
            .toList();
    String config = client.getKubernetesSerialization().asJson(Map.of("ingress", subjects));
    Deployment deployment = Connector.deployment(tunnel);
    ObjectMeta pods = deployment.getSpec().getTemplate().getMetadata();
    // The third: Helm's chart version is among these labels.
    tunnel.getMetadata().getLabels().forEach(pods.getLabels()::putIfAbsent);
    pods.getAnnotations().put("config-hash", Integer.toHexString(config.hashCode()));

    apply(
        new ConfigMapBuilder()
            .withMetadata(deployment.getMetadata())
            .addToData("config.json", config)
            .build());
    apply(deployment);
  }

  private void apply(HasMetadata child) {
    client.resource(child).forceConflicts().serverSideApply();
  }
}

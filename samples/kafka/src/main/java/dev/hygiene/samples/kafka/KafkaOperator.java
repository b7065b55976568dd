package dev.hygiene.samples.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.fabric8.HygieneBuilder;
import dev.hygiene.fabric8.Preview;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfiguration;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Consumer;

/** Starts the operator. */
public final class KafkaOperator {
  private KafkaOperator() {}

  /**
   * Runs on all namespaces of the cluster that it is in, or that KUBECONFIG names, while it is the
   * leader among its replicas. The SDK ends the process if it loses the lease.
   */
  public static void main(String[] args) throws InterruptedException {
    KubernetesClient client = new KubernetesClientBuilder().build();
    LeaderElectionConfiguration election =
        LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration(KafkaReconciler.NAME)
            .withLeaseNamespace(requireNonNullElse(client.getNamespace(), "default"))
            .withIdentity(UUID.randomUUID().toString())
            .withLeaseDuration(Duration.ofSeconds(10))
            .withRenewDeadline(Duration.ofSeconds(7))
            .build();
    Operator operator =
        new Operator(o -> o.withKubernetesClient(client).withLeaderElectionConfiguration(election));
    operator.register(new KafkaReconciler(options -> {}));
    operator.start();
    Thread.currentThread().join();
  }

  /** Starts an operator of one namespace, and returns what stops it. The client stays open. */
  public static AutoCloseable start(KubernetesClient client, String namespace) {
    return run(client, namespace, options -> {});
  }

  /** As {@link #start}, but it changes nothing, and tells the preview what it would do. */
  public static AutoCloseable observe(KubernetesClient client, String namespace, Preview preview) {
    return run(preview.dryRunning(client), namespace, options -> options.observeOnly(preview));
  }

  private static AutoCloseable run(
      KubernetesClient client, String namespace, Consumer<HygieneBuilder> mode) {
    Operator operator =
        new Operator(o -> o.withKubernetesClient(client).withCloseClientOnStop(false));
    operator.register(
        new KafkaReconciler(mode), controller -> controller.settingNamespace(namespace));
    operator.start();
    return operator::stop;
  }
}

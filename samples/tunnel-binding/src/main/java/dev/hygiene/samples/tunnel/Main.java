package dev.hygiene.samples.tunnel;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfig;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Runs the operator on all namespaces of the cluster that it is in, or that KUBECONFIG names. */
public final class Main {
  private Main() {}

  /**
   * Waits to become the leader among its replicas, and then runs. It fails if it loses the lease,
   * or a watch for good.
   */
  public static void main(String[] args) {
    try (KubernetesClient client = new KubernetesClientBuilder().build()) {
      CompletableFuture<Void> elected = new CompletableFuture<>();
      // Another replica is about to take over, so not even the running reconcile may finish.
      Runnable deposed = () -> Runtime.getRuntime().halt(1);
      LeaderElectionConfig election =
          new LeaderElectionConfigBuilder()
              .withName(TunnelOperator.NAME)
              .withLock(
                  new LeaseLock(
                      requireNonNullElse(client.getNamespace(), "default"),
                      TunnelOperator.NAME,
                      UUID.randomUUID().toString()))
              .withLeaseDuration(Duration.ofSeconds(10))
              .withRenewDeadline(Duration.ofSeconds(7))
              .withRetryPeriod(Duration.ofSeconds(2))
              .withLeaderCallbacks(
                  new LeaderCallbacks(() -> elected.complete(null), deposed, leader -> {}))
              .build();
      CompletableFuture<?> campaign = client.leaderElector().withConfig(election).build().start();
      CompletableFuture.anyOf(elected, campaign).join();
      try (TunnelOperator operator = TunnelOperator.start(client, null, new LoggingDnsProvider())) {
        operator.stopped().join();
      }
    }
  }
}

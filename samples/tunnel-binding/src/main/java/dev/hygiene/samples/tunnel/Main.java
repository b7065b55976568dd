package dev.hygiene.samples.tunnel;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;

/** Runs the operator on all namespaces of the cluster that it is in, or that KUBECONFIG names. */
public final class Main {
  private Main() {}

  /** Runs until the process is ended, or fails if a watch is lost for good. */
  public static void main(String[] args) {
    try (KubernetesClient client = new KubernetesClientBuilder().build();
        TunnelOperator operator = TunnelOperator.start(client, null, new LoggingDnsProvider())) {
      operator.awaitStop();
    }
  }
}

package dev.hygiene.fabric8.internal.model;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.RequestConfigBuilder;

/** Views of a client. */
public final class Clients {
  private Clients() {}

  /**
   * The same connection, sending each request once. fabric8 otherwise retries a 500 for 19 seconds.
   */
  public static KubernetesClient withoutRetries(KubernetesClient client) {
    return client
        .newClient(
            new RequestConfigBuilder(client.getConfiguration().getRequestConfig())
                .withRequestRetryBackoffLimit(0)
                .build())
        .adapt(KubernetesClient.class);
  }
}

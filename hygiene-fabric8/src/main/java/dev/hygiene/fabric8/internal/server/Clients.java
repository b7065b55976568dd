package dev.hygiene.fabric8.internal.server;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.Interceptor;

/** Derives clients that share the connection of another one. */
public final class Clients {
  private Clients() {}

  /** A client that sends each request once. fabric8 otherwise retries a 500 for 19 seconds. */
  public static KubernetesClient withoutRetries(KubernetesClient client) {
    return client
        .newClient(
            new RequestConfigBuilder(client.getConfiguration().getRequestConfig())
                .withRequestRetryBackoffLimit(0)
                .build())
        .adapt(KubernetesClient.class);
  }

  /** A client with one more interceptor. Closing either client closes both. */
  public static KubernetesClient intercepted(KubernetesClient client, Interceptor interceptor) {
    HttpClient.Factory derived =
        new HttpClient.Factory() {
          @Override
          public HttpClient.Builder newBuilder() {
            return (HttpClient.Builder)
                client
                    .getHttpClient()
                    .newBuilder()
                    .addOrReplaceInterceptor(interceptor.getClass().getName(), interceptor);
          }

          @Override
          public HttpClient.Builder newBuilder(Config alreadyApplied) {
            return newBuilder();
          }
        };
    return new KubernetesClientBuilder()
        .withConfig(client.getConfiguration())
        .withKubernetesSerialization(client.getKubernetesSerialization())
        .withHttpClientFactory(derived)
        .build();
  }
}

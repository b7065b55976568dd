package dev.hygiene.fabric8.internal.server;

import io.fabric8.kubernetes.api.model.DeleteOptions;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Turns every write that the operator sends through its own client into a dry run. */
public final class DryRunInterceptor implements Interceptor {
  private static final Set<String> WRITES = Set.of("POST", "PUT", "PATCH", "DELETE");
  private static final String PARAMETER = "dryRun=All";

  private final KubernetesSerialization serialization;
  private final Consumer<String> onWrite;

  private DryRunInterceptor(KubernetesSerialization serialization, Consumer<String> onWrite) {
    this.serialization = serialization;
    this.onWrite = onWrite;
  }

  /**
   * A client on the same connection that changes nothing.
   *
   * @param onWrite receives the method and path of each write that was not a dry run already
   */
  public static KubernetesClient addTo(KubernetesClient client, Consumer<String> onWrite) {
    return Clients.intercepted(
        client, new DryRunInterceptor(client.getKubernetesSerialization(), onWrite));
  }

  @Override
  public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
    if (!WRITES.contains(request.method())) {
      return;
    }
    URI uri = request.uri();
    String query = uri.getRawQuery();
    if (query == null || !Arrays.asList(query.split("&", -1)).contains(PARAMETER)) {
      builder.uri(URI.create(uri + (query == null ? "?" : "&") + PARAMETER));
      onWrite.accept(request.method() + " " + uri.getRawPath());
    }
    // The server ignores the query parameters of a DELETE that has a body.
    if (request.method().equals("DELETE") && request.bodyString() != null) {
      DeleteOptions options = serialization.unmarshal(request.bodyString(), DeleteOptions.class);
      options.setDryRun(List.of("All"));
      ((HttpRequest.Builder) builder).delete("application/json", serialization.asJson(options));
    }
  }
}

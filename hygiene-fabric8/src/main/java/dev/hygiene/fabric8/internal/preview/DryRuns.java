package dev.hygiene.fabric8.internal.preview;

import dev.hygiene.fabric8.internal.model.Clients;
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

/** Turns every write of a client into a dry run, and notes it. */
public final class DryRuns implements Interceptor {
  private static final Set<String> WRITES = Set.of("POST", "PUT", "PATCH", "DELETE");
  private static final String PARAMETER = "dryRun=All";

  private final KubernetesSerialization serialization;
  private final PreviewLog ledger;

  private DryRuns(KubernetesSerialization serialization, PreviewLog ledger) {
    this.serialization = serialization;
    this.ledger = ledger;
  }

  /** A client on the same connection that changes nothing. */
  public static KubernetesClient of(KubernetesClient client, PreviewLog ledger) {
    return Clients.intercepted(client, new DryRuns(client.getKubernetesSerialization(), ledger));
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
      ledger.put(request.method() + " " + uri.getRawPath());
    }
    // The server ignores the parameters of a delete that has a body.
    if (request.method().equals("DELETE") && request.bodyString() != null) {
      DeleteOptions options = serialization.unmarshal(request.bodyString(), DeleteOptions.class);
      options.setDryRun(List.of("All"));
      ((HttpRequest.Builder) builder).delete("application/json", serialization.asJson(options));
    }
  }
}

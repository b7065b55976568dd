package dev.hygiene.fabric8.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hygiene.core.internal.plan.Owner;
import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads only the metadata of objects, so that a search downloads no Secret's data. Requests are not
 * retried, because a kind that does not answer must not delay the others.
 */
public final class MetadataReader {
  private static final int PAGE = 10_000;
  private static final String ACCEPT = "application/json;as=%s;g=meta.k8s.io;v=v1,application/json";

  /** The metadata of one object. */
  public record Item(ObjectRef ref, Map<String, Object> metadata) {
    public String uid() {
      return String.valueOf(metadata.get("uid"));
    }

    public boolean isDeleting() {
      return metadata.get("deletionTimestamp") != null;
    }

    public List<Owner> owners() {
      return Owner.in(Map.of("metadata", metadata));
    }
  }

  private final KubernetesClient client;
  private final Endpoints endpoints;
  private final Models models;

  MetadataReader(KubernetesClient client, Endpoints endpoints, Models models) {
    this.client = client;
    this.endpoints = endpoints;
    this.models = models;
  }

  /** Null if the server has no such object, in any version of its kind. */
  public @Nullable Item get(ObjectRef ref) {
    Names.requireAddressable(ref);
    Endpoints.Endpoint endpoint = endpoints.of(ref.apiKind());
    endpoint = endpoint == null ? endpoints.inAnyVersion(ref.apiKind()) : endpoint;
    Map<String, Object> object =
        endpoint == null
            ? null
            : fetch(endpoint.path(ref.namespace()) + "/" + ref.name(), "PartialObjectMetadata");
    return object == null ? null : itemOf(ref.apiKind(), object);
  }

  /**
   * Passes each object that matches the selector to the consumer.
   *
   * @param namespace empty for all
   * @param selector empty for any labels
   * @return the list's resourceVersion; null if the server does not serve the endpoint
   */
  public @Nullable String list(
      Endpoints.Endpoint endpoint, String namespace, String selector, Consumer<Item> found) {
    String query =
        "?limit=" + PAGE + "&labelSelector=" + URLEncoder.encode(selector, UTF_8) + "&continue=";
    String next = "";
    while (true) {
      Map<String, Object> page =
          fetch(
              endpoint.path(namespace) + query + URLEncoder.encode(next, UTF_8),
              "PartialObjectMetadataList");
      if (page == null) {
        return null;
      }
      Trees.list(page.get("items")).forEach(item -> found.accept(itemOf(endpoint.kind(), item)));
      next = Objects.toString(Trees.get(page, "metadata", "continue"), "");
      if (next.isEmpty()) {
        return Objects.toString(Trees.get(page, "metadata", "resourceVersion"), "");
      }
    }
  }

  private static Item itemOf(ApiKind kind, Object object) {
    Map<String, Object> metadata = Trees.map(Trees.get(object, "metadata"));
    return new Item(
        kind.named(
            Objects.toString(metadata.get("namespace"), ""), String.valueOf(metadata.get("name"))),
        metadata);
  }

  /** fabric8's own calls cannot set the Accept header. */
  private @Nullable Map<String, Object> fetch(String path, String as) {
    HttpRequest request =
        client
            .getHttpClient()
            .newHttpRequestBuilder()
            .uri(client.getMasterUrl() + path.substring(1))
            .header("Accept", ACCEPT.formatted(as))
            .timeout(client.getConfiguration().getRequestTimeout(), TimeUnit.MILLISECONDS)
            .build();
    HttpResponse<String> response;
    try {
      response = client.getHttpClient().sendAsync(request, String.class).get();
    } catch (InterruptedException | ExecutionException e) {
      throw KubernetesClientException.launderThrowable("GET " + path + " failed", e);
    }
    if (response.code() == HttpURLConnection.HTTP_NOT_FOUND) {
      return null;
    }
    if (!response.isSuccessful()) {
      throw new KubernetesClientException(
          "The server answered GET %s with %d.".formatted(path, response.code()),
          response.code(),
          null);
    }
    return models.parse(response.body());
  }
}

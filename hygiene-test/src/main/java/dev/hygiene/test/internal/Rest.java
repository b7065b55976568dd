package dev.hygiene.test.internal;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Talks to the server in JSON trees, so that no model class adds or drops a field on the way. */
public final class Rest {
  private static final String JSON = "application/json";

  private final KubernetesClient client;

  /** Uses the client's connection and credentials. */
  public Rest(KubernetesClient client) {
    this.client = client;
  }

  /** The object at the path, or null. */
  public @Nullable Map<String, Object> find(String path) {
    return find(path, JSON);
  }

  /** The object at the path in the given media type, or null. */
  public @Nullable Map<String, Object> find(String path, String accept) {
    HttpResponse<String> response = exchange(request(path).header("Accept", accept));
    return response.code() == 404 ? null : tree("GET " + path, response);
  }

  /** Sends JSON, and returns the reply. */
  public Map<String, Object> send(String method, String path, Object body) {
    return send(method, path, JSON, body);
  }

  /** Sends a body of the given media type, and returns the reply. */
  public Map<String, Object> send(String method, String path, String type, Object body) {
    return tree(
        method + " " + path, exchange(request(path).method(method, type, Json.write(body))));
  }

  /** Sends a JSON merge patch, and returns the reply. */
  public Map<String, Object> merge(String path, Object patch) {
    return send("PATCH", path, "application/merge-patch+json", patch);
  }

  private HttpRequest.Builder request(String path) {
    return client
        .getHttpClient()
        .newHttpRequestBuilder()
        .uri(client.getMasterUrl().toString().replaceFirst("/$", "") + path)
        .timeout(1, TimeUnit.MINUTES);
  }

  private HttpResponse<String> exchange(HttpRequest.Builder request) {
    HttpClient http = client.getHttpClient();
    try {
      return http.sendAsync(request.build(), String.class).get();
    } catch (ExecutionException e) {
      throw new KubernetesClientException("The API server did not answer", e);
    } catch (InterruptedException e) {
      throw Wait.interrupted(e);
    }
  }

  private static Map<String, Object> tree(String request, HttpResponse<String> response) {
    String body = response.body().strip();
    if (response.isSuccessful()) {
      return Trees.map(Json.read(body));
    }
    Object reason = body.startsWith("{") ? Trees.get(Json.read(body), "message") : body;
    throw new KubernetesClientException(request + " failed: " + reason, response.code(), null);
  }
}

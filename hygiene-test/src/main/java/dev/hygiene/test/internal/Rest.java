package dev.hygiene.test.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.ByteArrayOutputStream;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A minimal client for the API server that works on JSON trees, so that no model class adds or
 * drops a field.
 */
public final class Rest {
  private static final String JSON = "application/json";
  private static final String MERGE_PATCH = "application/merge-patch+json";

  private final KubernetesClient client;

  /** Uses the client's connection and credentials. */
  public Rest(KubernetesClient client) {
    this.client = client;
  }

  /** Gets the object at the path, or null on a 404. */
  public @Nullable Map<String, Object> find(String path) {
    return find(path, JSON);
  }

  /** Gets the object at the path in the given media type, or null on a 404. */
  public @Nullable Map<String, Object> find(String path, String accept) {
    HttpResponse<String> response = exchange(request(path).header("Accept", accept));
    return response.code() == 404 ? null : parseOrThrow("GET " + path, response);
  }

  /** Sends JSON, and returns the reply. */
  public Map<String, Object> send(String method, String path, Object body) {
    return send(method, path, JSON, body);
  }

  /** Sends a body of the given media type, and returns the reply. */
  public Map<String, Object> send(String method, String path, String type, Object body) {
    return parseOrThrow(
        method + " " + path, exchange(request(path).method(method, type, Json.write(body))));
  }

  /** Sends a JSON merge patch, and returns the reply. */
  public Map<String, Object> merge(String path, Object patch) {
    return send("PATCH", path, MERGE_PATCH, patch);
  }

  /** Sends a forced server-side apply, and returns the reply. The path names the field manager. */
  public Map<String, Object> apply(String path, Object object) {
    return send("PATCH", path + "&force=true", "application/apply-patch+yaml", object);
  }

  /** Creates a namespace. The reply is ignored, since it may exist already. */
  public void ensureNamespace(String name) {
    reply("POST", "/api/v1/namespaces", JSON, Json.write(Map.of("metadata", Map.of("name", name))));
  }

  /** The text as one segment of a URL's path, or as a value in its query. */
  public static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /**
   * Removes an object's finalizers and deletes it with no grace period. Ignores the server's
   * errors.
   */
  public void purge(String path) {
    reply("PATCH", path, MERGE_PATCH, "{\"metadata\":{\"finalizers\":null}}");
    // By default a Job's deletion would add a finalizer, which only a garbage collector removes.
    reply("DELETE", path, JSON, "{\"gracePeriodSeconds\":0,\"propagationPolicy\":\"Background\"}");
  }

  /** Sends text as it is, and returns the reply's text whether or not the request succeeded. */
  public String reply(String method, String path, String type, String body) {
    return exchange(request(path).method(method, type, body)).body();
  }

  /** Passes on each line of a reply as it arrives. The result completes when the reply ends. */
  public CompletableFuture<Void> stream(String path, Consumer<String> lines) {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    AsyncBody.Consumer<List<ByteBuffer>> splitter =
        (buffers, body) -> {
          for (ByteBuffer buffer : buffers) {
            while (buffer.hasRemaining()) {
              byte next = buffer.get();
              if (next == '\n') {
                lines.accept(line.toString(UTF_8));
                line.reset();
              } else {
                line.write(next);
              }
            }
          }
          body.consume();
        };
    return client
        .getHttpClient()
        .consumeBytes(request(path).build(), splitter)
        .thenCompose(
            response -> {
              response.body().consume();
              return response.body().done();
            });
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

  private static Map<String, Object> parseOrThrow(String request, HttpResponse<String> response) {
    String body = response.body().strip();
    if (response.isSuccessful()) {
      return Trees.map(Json.readObject(body));
    }
    // The server's message can quote the request, so for a Secret only the reason is shown.
    String detail = request.contains("/secrets") ? "reason" : "message";
    Object reason = body.startsWith("{") ? Trees.get(Json.readObject(body), detail) : body;
    throw new KubernetesClientException(
        request + " failed: " + (reason == null ? "HTTP " + response.code() : reason),
        response.code(),
        null);
  }
}

package dev.hygiene.fabric8.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.BufferUtil;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.utils.URLUtils;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Downloads what the server publishes under /openapi/v3, which any account may read by default. */
public record OpenApiDocuments(KubernetesClient client) {
  /** The largest known documents take a few MiB. */
  private static final int MAX_BYTES = 16 << 20;

  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  /** A document and its ETag, which is empty if the server sent none. */
  public record Document(Map<String, Object> tree, String etag) {}

  public static String pathOf(String apiVersion) {
    return "/openapi/v3/" + (apiVersion.contains("/") ? "apis/" : "api/") + apiVersion;
  }

  /**
   * The document of a group's version; null if it is still the one with this ETag.
   *
   * @throws IOException with a message that is safe to show to the user
   */
  public @Nullable Document get(String apiVersion, String etag) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    HttpResponse<AsyncBody> response = download(apiVersion, etag, bytes);
    if (response.code() == HttpURLConnection.HTTP_NOT_MODIFIED && !etag.isEmpty()) {
      return null;
    }
    if (!response.isSuccessful()) {
      throw new IOException("the server answered " + response.code());
    }
    try {
      Object tree = client.getKubernetesSerialization().unmarshal(bytes.toString(UTF_8), Map.class);
      return new Document(Trees.map(tree), requireNonNullElse(response.header("ETag"), ""));
    } catch (RuntimeException malformed) {
      throw new IOException("it is no JSON object", malformed);
    }
  }

  private HttpResponse<AsyncBody> download(
      String apiVersion, String etag, ByteArrayOutputStream bytes) throws IOException {
    try {
      HttpRequest.Builder request =
          client
              .getHttpClient()
              .newHttpRequestBuilder()
              .uri(URLUtils.join(client.getMasterUrl().toString(), pathOf(apiVersion)))
              .header("Accept", "application/json");
      if (!etag.isEmpty()) {
        request.header("If-None-Match", etag);
      }
      HttpResponse<AsyncBody> response =
          client
              .getHttpClient()
              .consumeBytes(
                  request.build(),
                  (buffers, body) -> {
                    buffers.forEach(buffer -> bytes.writeBytes(BufferUtil.toArray(buffer)));
                    if (bytes.size() > MAX_BYTES) {
                      body.cancel();
                    } else {
                      body.consume();
                    }
                  })
              .get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
      try {
        response.body().consume();
        response.body().done().get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        return response;
      } finally {
        // On Vert.x, cancelling a response that has ended closes the connection under the next
        // request.
        if (!response.body().done().isDone()) {
          response.body().cancel();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("the thread was interrupted", e);
    } catch (ExecutionException | TimeoutException | RuntimeException e) {
      throw new IOException(
          bytes.size() > MAX_BYTES ? "it is larger than 16 MiB" : "the request failed", e);
    }
  }
}

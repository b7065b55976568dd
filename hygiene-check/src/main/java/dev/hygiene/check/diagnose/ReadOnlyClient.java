package dev.hygiene.check.diagnose;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.utils.Utils;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * The command's only way to the API server. It sends nothing but GET, which the server takes as
 * get, list or watch.
 */
final class ReadOnlyClient implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  /** The server's answer was an error. Its message is left out, since that may quote an object. */
  static final class Refusal extends IOException {
    private static final Map<Integer, String> NAMES =
        Map.of(401, "unauthorized", 403, "forbidden", 404, "not found", 503, "unavailable");

    final int code;

    Refusal(int code) {
      super(NAMES.getOrDefault(code, "failed") + " (" + code + ")");
      this.code = code;
    }
  }

  private final KubernetesClient client;

  ReadOnlyClient(Config config) {
    // Each watch takes a stream, and the JDK's client fails once an HTTP/2 connection has no more.
    config.setHttp2Disable(true);
    config.setRequestRetryBackoffLimit(0);
    config.setUserAgent("hygiene-diagnose");
    client = new KubernetesClientBuilder().withConfig(config).build();
  }

  /** The whole body, which must arrive within the timeout. */
  String text(String path) throws IOException, InterruptedException {
    return get(path, String.class);
  }

  /** The body as it arrives. Reading it fails after the limit, so no dead connection blocks. */
  InputStream stream(String path, Duration limit) throws IOException, InterruptedException {
    InputStream body = get(path, InputStream.class);
    CompletableFuture.delayedExecutor(limit.toSeconds(), TimeUnit.SECONDS)
        .execute(() -> Utils.closeQuietly(body));
    return body;
  }

  private <T> T get(String path, Class<T> type) throws IOException, InterruptedException {
    HttpClient http = client.getHttpClient();
    String url = client.getConfiguration().getMasterUrl() + path.substring(1);
    var reply = http.sendAsync(http.newHttpRequestBuilder().uri(url).build(), type);
    try {
      HttpResponse<T> response = reply.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
      if (response.isSuccessful()) {
        return response.body();
      }
      if (response.body() instanceof InputStream body) {
        body.close();
      }
      throw new Refusal(response.code());
    } catch (ExecutionException e) {
      throw new IOException("no answer (" + e.getCause() + ")", e);
    } catch (TimeoutException e) {
      reply.cancel(true);
      throw new IOException("no answer in " + TIMEOUT.toSeconds() + " s", e);
    }
  }

  @Override
  public void close() {
    client.close();
  }
}

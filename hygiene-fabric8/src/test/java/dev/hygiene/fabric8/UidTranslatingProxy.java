package dev.hygiene.fabric8;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A proxy on loopback in front of the real server, through which a restored object has its original
 * uid.
 *
 * <p>The server gives every new object a uid of its own choosing, but a Secret's digest and a
 * stored receipt are computed from the uid that the object had when they were written. So the proxy
 * replaces the original uid with the server's in each request, and does the reverse in each
 * response. It does not support watches.
 */
final class UidTranslatingProxy implements AutoCloseable {
  private final Map<String, String> toServer = new ConcurrentHashMap<>();
  private final Map<String, String> toClient = new ConcurrentHashMap<>();
  private final KubernetesClient upstream;
  private final HttpServer server;
  private final KubernetesClient client;

  UidTranslatingProxy(KubernetesClient upstream) throws IOException {
    this.upstream = upstream;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::forward);
    server.start();
    Config config =
        new ConfigBuilder(Config.empty())
            .withMasterUrl("http://127.0.0.1:" + server.getAddress().getPort())
            .withHttp2Disable(true)
            .build();
    client = new KubernetesClientBuilder().withConfig(config).build();
  }

  /** A client that sees the original uids. */
  KubernetesClient client() {
    return client;
  }

  void translate(String originalUid, String serversUid) {
    toServer.put(originalUid, serversUid);
    toClient.put(serversUid, originalUid);
  }

  @Override
  public void close() {
    client.close();
    server.stop(0);
  }

  private void forward(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = replace(exchange.getRequestURI().toString(), toServer);
      HttpRequest.Builder request =
          upstream
              .getHttpClient()
              .newHttpRequestBuilder()
              .uri(upstream.getMasterUrl() + path.substring(1));
      if (!exchange.getRequestMethod().equals("GET")) {
        request.method(
            exchange.getRequestMethod(),
            exchange.getRequestHeaders().getFirst("Content-Type"),
            replace(new String(exchange.getRequestBody().readAllBytes(), UTF_8), toServer));
      }
      HttpResponse<String> response =
          upstream.getHttpClient().sendAsync(request.build(), String.class).join();
      byte[] body = replace(response.body(), toClient).getBytes(UTF_8);
      exchange.getResponseHeaders().add("Content-Type", "application/json");
      // On a connection that stays open, TCP delays the body of each response by about 40 ms.
      exchange.getResponseHeaders().add("Connection", "close");
      exchange.sendResponseHeaders(response.code(), body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private static String replace(String text, Map<String, String> uids) {
    String result = text;
    for (Map.Entry<String, String> uid : uids.entrySet()) {
      result = result.replace(uid.getKey(), uid.getValue());
    }
    return result;
  }
}

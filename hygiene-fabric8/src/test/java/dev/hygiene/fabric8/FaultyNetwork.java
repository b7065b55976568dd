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
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A loopback proxy in front of the real server, which injects the faults that a test has queued
 * into the next writes.
 */
final class FaultyNetwork implements AutoCloseable {
  private static final int LOSE_REPLY = -1;
  private static final int FORWARD = 0;

  private record Fault(int code, Runnable beforeWrite) {}

  private final Queue<Fault> faults = new ConcurrentLinkedQueue<>();
  private final AtomicInteger schemaRequests = new AtomicInteger();
  private final List<String> retryAfter = new CopyOnWriteArrayList<>();
  private final KubernetesClient admin;
  private final HttpServer server;
  private final KubernetesClient client;

  /** Starts the proxy, with a client that retries a failed request this many times. */
  FaultyNetwork(KubernetesClient admin, int retries) throws IOException {
    this.admin = admin;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::handle);
    server.start();
    Config config =
        new ConfigBuilder(Config.empty())
            .withMasterUrl("http://127.0.0.1:" + server.getAddress().getPort())
            .withHttp2Disable(true)
            .withRequestRetryBackoffLimit(retries)
            .withRequestRetryBackoffInterval(1)
            .build();
    client = new KubernetesClientBuilder().withConfig(config).build();
  }

  KubernetesClient client() {
    return client;
  }

  void refuse(int code, int times) {
    faults.addAll(Collections.nCopies(times, new Fault(code, () -> {})));
  }

  /** Gives each refusal a Retry-After header. */
  void askToWait(int seconds) {
    retryAfter.add(String.valueOf(seconds));
  }

  /** Forwards the next writes to the server, and then closes the connection without a response. */
  void loseReplies(int times) {
    refuse(LOSE_REPLY, times);
  }

  /** Runs this just before the next write is forwarded, to simulate a concurrent writer. */
  void beforeNextWrite(Runnable race) {
    faults.add(new Fault(FORWARD, race));
  }

  /** Answers every OpenAPI request with this response instead of forwarding it. */
  void serveSchemas(int code, String body) {
    server.createContext(
        "/openapi",
        exchange -> {
          try (exchange) {
            schemaRequests.incrementAndGet();
            reply(exchange, code, body.getBytes(UTF_8));
          }
        });
  }

  int schemaRequests() {
    return schemaRequests.get();
  }

  boolean allFaultsHappened() {
    return faults.isEmpty();
  }

  @Override
  public void close() {
    client.close();
    server.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      Fault fault = exchange.getRequestMethod().equals("GET") ? null : faults.poll();
      int code = fault == null ? FORWARD : fault.code();
      if (fault != null) {
        fault.beforeWrite().run();
      }
      if (code > 0) {
        retryAfter.forEach(seconds -> exchange.getResponseHeaders().add("Retry-After", seconds));
        reply(
            exchange,
            code,
            "{\"apiVersion\":\"v1\",\"kind\":\"Status\",\"status\":\"Failure\",\"code\":%d}"
                .formatted(code)
                .getBytes(UTF_8));
        return;
      }
      HttpRequest.Builder request =
          admin
              .getHttpClient()
              .newHttpRequestBuilder()
              .uri(admin.getMasterUrl() + exchange.getRequestURI().toString().substring(1));
      if (!body.isEmpty()) {
        request.method(
            exchange.getRequestMethod(),
            exchange.getRequestHeaders().getFirst("Content-Type"),
            body);
      }
      HttpResponse<byte[]> response =
          admin.getHttpClient().sendAsync(request.build(), byte[].class).join();
      if (code != LOSE_REPLY) {
        reply(exchange, response.code(), response.body());
      }
    }
  }

  private static void reply(HttpExchange exchange, int code, byte[] body) throws IOException {
    exchange.getResponseHeaders().add("Content-Type", "application/json");
    exchange.sendResponseHeaders(code, body.length);
    exchange.getResponseBody().write(body);
  }
}

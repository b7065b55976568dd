package dev.hygiene.test.internal.plane;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The API server's audit webhook. It is told of each request that a service account makes, whatever
 * the client's language or protocol. The server calls it before it serves a request and again
 * afterwards, and waits for the answer both times.
 */
public final class AuditWebhook implements AutoCloseable {
  static final String POLICY =
      """
      apiVersion: audit.k8s.io/v1
      kind: Policy
      omitStages: [ResponseStarted]
      rules: [{level: Metadata, userGroups: ["system:serviceaccounts"]}]
      """;

  private final String path = "/" + UUID.randomUUID();
  private final Map<String, Consumer<Map<String, Object>>> listeners = new ConcurrentHashMap<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "control-plane-audit");
            thread.setDaemon(true);
            return thread;
          });
  private final HttpServer server;

  AuditWebhook(InetAddress loopback) throws IOException {
    server = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
    server.setExecutor(threads);
    server.createContext(path, this::receive);
    // HttpServer's dispatcher thread is a daemon only if the thread that starts it is one.
    CompletableFuture.runAsync(server::start, threads).join();
  }

  /** Sets the listener for a user's audit events. Null removes it. */
  public void listen(String user, @Nullable Consumer<Map<String, Object>> listener) {
    listeners.compute(user, (unused, old) -> listener);
  }

  /** The configuration that tells the API server where this webhook listens. */
  String kubeconfig() {
    return """
        apiVersion: v1
        kind: Config
        clusters: [{name: audit, cluster: {server: "http://127.0.0.1:%d%s"}}]
        contexts: [{name: audit, context: {cluster: audit}}]
        current-context: audit
        """
        .formatted(server.getAddress().getPort(), path);
  }

  private void receive(HttpExchange exchange) throws IOException {
    try (exchange) {
      Object events =
          Json.readObject(new String(exchange.getRequestBody().readAllBytes(), UTF_8).strip());
      for (Object event : Trees.list(Trees.get(events, "items"))) {
        listeners
            .getOrDefault(String.valueOf(Trees.get(event, "user", "username")), unused -> {})
            .accept(Trees.map(event));
      }
      exchange.sendResponseHeaders(200, -1);
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}

package dev.hygiene.random.histories;

import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** The operator's connection: it counts writes, and can lose the replies to them. */
final class Connection implements Interceptor {
  private final AtomicInteger writes = new AtomicInteger();
  private volatile int firstLost;
  private volatile int lost;
  private volatile Consumer<HttpRequest> beforeEachRequest = request -> {};

  /** A client that uses this connection, and never retries by itself. */
  KubernetesClient client(ControlPlane plane) {
    Config config = plane.config();
    config.setRequestRetryBackoffLimit(0);
    return new KubernetesClientBuilder()
        .withConfig(config)
        .withHttpClientBuilderConsumer(http -> http.addOrReplaceInterceptor("histories", this))
        .build();
  }

  int writes() {
    return writes.get();
  }

  /**
   * Delivers the replies to the next {@code after} writes, and then loses {@code count} replies.
   */
  void loseReplies(int after, int count) {
    firstLost = writes.get() + after;
    lost = count;
  }

  void beforeEachWrite(Runnable action) {
    beforeEachRequest(
        request -> {
          if (!request.method().equals("GET")) {
            action.run();
          }
        });
  }

  void beforeEachRequest(Consumer<HttpRequest> action) {
    beforeEachRequest = action;
  }

  @Override
  public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
    beforeEachRequest.accept(request);
  }

  void rethrowUnlessLost(KubernetesClientException e) {
    if (lost == 0 || e.getCode() > 0) {
      throw e;
    }
  }

  @Override
  public void after(
      HttpRequest request,
      HttpResponse<?> response,
      AsyncBody.Consumer<List<ByteBuffer>> consumer) {
    if (request.method().equals("GET")
        || String.valueOf(request.uri().getQuery()).contains("dryRun")) {
      return;
    }
    int number = writes.getAndIncrement();
    if (number >= firstLost && number < firstLost + lost) {
      ((AsyncBody) response.body()).cancel();
      throw new KubernetesClientException("The reply was lost.");
    }
  }
}

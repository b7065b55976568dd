package dev.hygiene.test;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What the operator asks of the server, and how the server answers. */
final class Traffic implements Interceptor {
  // A cancelled request is never answered.
  private static final Duration ABANDONED = Duration.ofSeconds(15);

  // Leader election renews a Lease for ever, and a review or token request stores nothing.
  private static final Pattern UNCOUNTED =
      Pattern.compile(
          "/apis/(coordination|authentication|authorization)\\.k8s\\.io/.*|/api/v1/.*/serviceaccounts/[^/]+/token");

  /** One write; its code is 0 if there was no answer. */
  record Write(RequestLog.Request request, Address.Target target, String contentType, int code) {
    boolean succeeded() {
      return code / 100 == 2;
    }

    Address address() {
      return target.address();
    }

    boolean isEvent() {
      return address().plural().equals("events")
          && Set.of("", "events.k8s.io").contains(address().group());
    }

    boolean mayBeRetried() {
      return code == 0 || code == 409 || code == 429 || code >= 500;
    }
  }

  private record Pending(String method, String path, long since) {}

  private final Journal journal;
  private final List<Write> writes = new ArrayList<>();
  private final List<Pending> pending = new ArrayList<>();
  private boolean connected;

  Traffic(Journal journal) {
    this.journal = journal;
  }

  @Override
  public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
    synchronized (this) {
      connected = true;
      pending.add(new Pending(request.method(), request.uri().getPath(), System.nanoTime()));
    }
    asWrite(request, 0)
        .filter(write -> !write.isEvent())
        .ifPresent(write -> journal.follow(write.target()));
  }

  @Override
  public void after(
      HttpRequest request, HttpResponse<?> response, AsyncBody.Consumer<List<ByteBuffer>> body) {
    answered(request, response.code());
  }

  @Override
  public void afterConnectionFailure(HttpRequest request, Throwable failure) {
    answered(request, 0);
  }

  private synchronized void answered(HttpRequest request, int code) {
    asWrite(request, code).ifPresent(writes::add);
    pending.stream()
        .filter(
            p -> p.method().equals(request.method()) && p.path().equals(request.uri().getPath()))
        .findFirst()
        .ifPresent(pending::remove);
  }

  synchronized List<Write> writes() {
    return List.copyOf(writes);
  }

  synchronized boolean isWaitingForServer() {
    return pending.stream().anyMatch(p -> System.nanoTime() - p.since() < ABANDONED.toNanos());
  }

  /** Whether the current instance of the operator has sent any request. */
  synchronized boolean hasConnected() {
    return connected;
  }

  synchronized void operatorStopped() {
    pending.clear();
    connected = false;
  }

  private static Optional<Write> asWrite(HttpRequest http, int code) {
    RequestLog.Request request = RequestLog.Request.of(http);
    if (!request.isWrite() || UNCOUNTED.matcher(request.path()).matches()) {
      return Optional.empty();
    }
    String type = http instanceof StandardHttpRequest standard ? standard.getContentType() : null;
    return Address.Target.of(request.path())
        .map(target -> target.address().name().isEmpty() ? target.named(nameIn(request)) : target)
        .map(
            target ->
                new Write(request, target, requireNonNullElse(type, "application/json"), code));
  }

  private static String nameIn(RequestLog.Request request) {
    try {
      return Objects.toString(Trees.get(Json.read(request.body()), "metadata", "name"), "");
    } catch (IllegalArgumentException notJson) {
      return "";
    }
  }
}

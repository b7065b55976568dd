package dev.hygiene.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Records what a client sends, retries included. Pass it to {@link ControlPlane#newClient}, or add
 * it to any fabric8 HTTP client. Thread-safe.
 */
public final class RequestLog implements Interceptor {
  private final List<Request> requests = new ArrayList<>();

  /** An empty log. */
  public RequestLog() {}

  /**
   * One request.
   *
   * @param method such as {@code PATCH}
   * @param path the URL's path, without the query
   * @param query the URL's query as sent, or empty
   * @param body the body, or empty
   */
  public record Request(String method, String path, String query, String body) {
    /** Whether it asks the server to store something: not a GET, and not a dry run. */
    public boolean isWrite() {
      return !method.equals("GET") && parameter("dryRun").isEmpty();
    }

    /** The decoded value of a query parameter, such as {@code fieldManager}. */
    public Optional<String> parameter(String name) {
      return Arrays.stream(query.split("&", -1))
          .filter(pair -> pair.startsWith(name + "="))
          .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
          .findFirst();
    }

    /** The method and URL. Never the body, which may hold a Secret. */
    @Override
    public String toString() {
      return method + " " + path + (query.isEmpty() ? "" : "?" + query);
    }

    static Request of(HttpRequest request) {
      return new Request(
          request.method(),
          request.uri().getPath(),
          requireNonNullElse(request.uri().getRawQuery(), ""),
          requireNonNullElse(request.bodyString(), ""));
    }
  }

  /** Every request so far, oldest first. Opening a watch is a GET. */
  public synchronized List<Request> requests() {
    return List.copyOf(requests);
  }

  /** The requests that are {@linkplain Request#isWrite writes}, whether or not they succeeded. */
  public List<Request> writes() {
    return requests().stream().filter(Request::isWrite).toList();
  }

  /** Forgets the requests so far. */
  public synchronized void clear() {
    requests.clear();
  }

  @Override
  public synchronized void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
    requests.add(Request.of(request));
  }

  @Override
  public String toString() {
    return requests().toString();
  }
}

package dev.hygiene.fabric8.internal.server;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Delays an error response for as long as its Retry-After header asks, so that the retry comes no
 * sooner. fabric8 reads that header and then ignores it.
 *
 * @param limit the longest delay in milliseconds. It is the client's request timeout, after which
 *     the client would retry at once
 */
record RetryAfter(long limit) implements Interceptor {
  @Override
  public CompletableFuture<Boolean> afterFailure(
      BasicBuilder builder, HttpResponse<?> response, RequestTags tags) {
    String seconds = requireNonNullElse(response.header("Retry-After"), "");
    if (!seconds.matches("\\d{1,9}")) {
      return CompletableFuture.completedFuture(false);
    }
    long delay = TimeUnit.SECONDS.toMillis(Long.parseLong(seconds));
    return new CompletableFuture<Boolean>()
        .completeOnTimeout(
            false, limit > 0 ? Math.min(delay, limit) : delay, TimeUnit.MILLISECONDS);
  }
}

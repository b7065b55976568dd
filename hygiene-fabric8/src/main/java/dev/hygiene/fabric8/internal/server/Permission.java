package dev.hygiene.fabric8.internal.server;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Handles a 403 for requests that the operator can do without. */
public final class Permission {
  private Permission() {}

  /**
   * The request's result, or the fallback's if the server answers 403. Any other failure is thrown.
   */
  public static <R extends @Nullable Object> R orElse(
      Supplier<R> request, Supplier<R> ifForbidden) {
    try {
      return request.get();
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
        throw e;
      }
      return ifForbidden.get();
    }
  }
}

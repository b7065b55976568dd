package dev.hygiene.fabric8.internal.send;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.schema.OpenApi;
import dev.hygiene.core.internal.schema.Schema;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.listen.Listeners;
import dev.hygiene.fabric8.internal.live.Call;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.server.OpenApiDocuments;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Caches the schemas of custom resources. The server publishes one OpenAPI document for each API
 * group and version, which is fetched when the planner first needs one of its kinds.
 *
 * <p>For example, a stored custom resource has a field in a list item that desired lacks, and only
 * the schema tells whether that is a default. {@link #fetch} downloads the document, and {@link
 * #cached} serves all its kinds for an hour. If the reply to a write then has a field that the
 * cached schema does not explain, the CRD may have been upgraded, so {@link Sender} fetches it
 * again. A kind without a schema is cached as {@link Schema#NONE}, so that it is not requested on
 * every pass.
 */
final class Schemas {
  /**
   * CRDs and permissions can change. Thanks to the ETag, an unchanged document is not downloaded
   * again.
   */
  private static final Duration LIFETIME = Duration.ofHours(1);

  private static final int MAX_FIELDS = 200_000;

  /**
   * The server's last answer for one API group and version.
   *
   * @param size the number of fields, which is its weight in the cache
   * @param etag empty if the server gave no document
   * @param time when it was fetched, in epoch milliseconds
   */
  private record GroupSchemas(Map<String, Schema> kinds, int size, String etag, long time) {}

  private final OpenApiDocuments documents;
  private final Listeners listeners;
  private final InstantSource clock;
  private final Cache<String, GroupSchemas> byApiVersion =
      Caffeine.newBuilder()
          .maximumWeight(MAX_FIELDS)
          // Cap the weight, or a huge document would be evicted at once and fetched on every pass.
          .weigher((String apiVersion, GroupSchemas one) -> Math.min(one.size(), MAX_FIELDS / 4))
          .executor(Runnable::run)
          .build();

  Schemas(OpenApiDocuments documents, Listeners listeners, InstantSource clock) {
    this.documents = documents;
    this.listeners = listeners;
    this.clock = clock;
  }

  /**
   * The cached schema; null if it must be fetched.
   *
   * @param mayAsk false if no request may be sent, in which case an expired schema is returned too
   */
  @Nullable Schema cached(Target target, boolean mayAsk, long now) {
    GroupSchemas last =
        target.builtIn()
            ? null
            : byApiVersion.policy().getIfPresentQuietly(target.ref().apiVersion());
    return last == null || (mayAsk && isExpired(last, now))
        ? null
        : last.kinds().get(target.ref().kind());
  }

  /**
   * Fetches a kind's schema, unless another thread has just done so. A failure gives a warning and
   * {@link Schema#NONE}.
   *
   * @param suspect a schema that the caller suspects to be out of date; null if it had none
   */
  Schema fetch(Call<?> call, @Nullable Schema suspect) {
    String kind = call.ref().kind();
    List<String> problem = new ArrayList<>();
    GroupSchemas loaded =
        byApiVersion
            .asMap()
            .compute(
                call.ref().apiVersion(),
                (apiVersion, last) -> {
                  Schema schema = last == null || isExpired(last) ? null : last.kinds().get(kind);
                  return schema != null && !(schema.exists() && schema.equals(suspect))
                      ? last
                      : load(call.ref(), last, problem::add);
                });
    problem.forEach(cause -> warn(call, cause));
    return requireNonNull(loaded.kinds().get(kind));
  }

  private GroupSchemas load(ObjectRef ref, @Nullable GroupSchemas last, Consumer<String> problem) {
    Map<String, Schema> kinds = new HashMap<>();
    int size = 0;
    String etag = "";
    try {
      OpenApiDocuments.Document document =
          documents.get(ref.apiVersion(), last == null ? "" : last.etag());
      if (document == null) {
        kinds.putAll(requireNonNull(last).kinds());
        size = last.size();
        etag = last.etag();
      } else {
        OpenApi api = OpenApi.read(document.tree(), ref.apiVersion(), Models.METADATA_FIELD);
        kinds.putAll(api.schemas());
        size = api.size();
        etag = document.etag();
      }
      if (!kinds.containsKey(ref.kind())) {
        problem.accept("it does not describe " + ref.kind());
      }
    } catch (IOException e) {
      problem.accept(String.valueOf(e.getMessage()));
    }
    if (last != null && !isExpired(last)) {
      last.kinds().keySet().forEach(kind -> kinds.putIfAbsent(kind, Schema.NONE));
    }
    kinds.putIfAbsent(ref.kind(), Schema.NONE);
    return new GroupSchemas(kinds, size + kinds.size(), etag, clock.millis());
  }

  private boolean isExpired(GroupSchemas last) {
    return isExpired(last, clock.millis());
  }

  private static boolean isExpired(GroupSchemas last, long now) {
    return now - last.time() >= LIFETIME.toMillis();
  }

  private void warn(Call<?> call, String cause) {
    String path = OpenApiDocuments.pathOf(call.ref().apiVersion());
    listeners.warnOnce(
        call.object(),
        "",
        "%s gives no schema: %s. Without one, an object with defaults in its lists costs a write at each start of the operator. Check that the operator's account may get that URL."
            .formatted(path, cause));
  }
}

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

/** The schemas of custom resources, fetched when one is needed, for a group's version at a time. */
final class Schemas {
  /** CRDs and permissions change. Asking again costs no download if the document is the same. */
  private static final Duration LIFETIME = Duration.ofHours(1);

  private static final int MAX_FIELDS = 200_000;

  /**
   * What the server last answered for a group's version.
   *
   * @param etag empty if it gave no document
   * @param time in milliseconds
   */
  private record Published(Map<String, Schema> kinds, int size, String etag, long time) {}

  private final OpenApiDocuments documents;
  private final Listeners listeners;
  private final InstantSource clock;
  private final Cache<String, Published> published =
      Caffeine.newBuilder()
          .maximumWeight(MAX_FIELDS)
          // One that could never stay would be fetched at every pass.
          .weigher((String apiVersion, Published one) -> Math.min(one.size(), MAX_FIELDS / 4))
          .executor(Runnable::run)
          .build();

  Schemas(OpenApiDocuments documents, Listeners listeners, InstantSource clock) {
    this.documents = documents;
    this.listeners = listeners;
    this.clock = clock;
  }

  /**
   * The schema at hand; null if the server is to be asked.
   *
   * @param mayAsk false if an old one is better than none
   */
  @Nullable Schema known(Target target, boolean mayAsk, long now) {
    Published last = target.builtIn() ? null : published.getIfPresent(target.ref().apiVersion());
    return last == null || (mayAsk && isOld(last, now))
        ? null
        : last.kinds().get(target.ref().kind());
  }

  /**
   * Asks the server, unless another thread has just done so. It never fails.
   *
   * @param doubted the schema that the caller had, if any
   */
  Schema fetch(Call<?> call, @Nullable Schema doubted) {
    String kind = call.ref().kind();
    List<String> problem = new ArrayList<>();
    Published now =
        published
            .asMap()
            .compute(
                call.ref().apiVersion(),
                (apiVersion, last) -> {
                  Schema schema = last == null || isOld(last) ? null : last.kinds().get(kind);
                  return schema != null && !(schema.exists() && schema.equals(doubted))
                      ? last
                      : load(call.ref(), last, problem::add);
                });
    problem.forEach(cause -> warn(call, cause));
    return requireNonNull(now.kinds().get(kind));
  }

  private Published load(ObjectRef ref, @Nullable Published last, Consumer<String> problem) {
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
    if (last != null && !isOld(last)) {
      last.kinds().keySet().forEach(kind -> kinds.putIfAbsent(kind, Schema.NONE));
    }
    kinds.putIfAbsent(ref.kind(), Schema.NONE);
    return new Published(kinds, size + kinds.size(), etag, clock.millis());
  }

  private boolean isOld(Published last) {
    return isOld(last, clock.millis());
  }

  private static boolean isOld(Published last, long now) {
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

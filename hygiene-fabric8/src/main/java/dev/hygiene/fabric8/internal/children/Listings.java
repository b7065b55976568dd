package dev.hygiene.fabric8.internal.children;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.stored.ChildLabels;
import dev.hygiene.core.internal.stored.Marks;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.send.Wiring;
import dev.hygiene.fabric8.internal.server.Endpoints.Endpoint;
import dev.hygiene.fabric8.internal.server.MetadataReader;
import dev.hygiene.fabric8.internal.server.Permission;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lists of object metadata that all owners share, so that starting the operator costs one request
 * for each kind and not one for each owner. Only children's names, labels and owner uids are kept.
 * Safe across threads.
 */
final class Listings {
  private static final int MAX_LISTINGS = 100_000;

  /**
   * The children in the reply to one list request.
   *
   * @param marked the labelled children, by the key of their owner's label
   * @param unmarked the objects without any manager's child labels, by their owner's uid; null if
   *     only labelled objects were requested
   */
  record Listing(
      long version,
      Map<String, List<Marks>> marked,
      @Nullable Map<String, List<ObjectRef>> unmarked) {
    /** The answer to an operator that may not list. */
    static final Listing FORBIDDEN = new Listing(Long.MAX_VALUE, Map.of(), Map.of());

    boolean isForbidden() {
      return version == Long.MAX_VALUE;
    }
  }

  private record Scope(Endpoint endpoint, String namespace) {}

  private final Wiring wiring;
  private final String managerKey;
  private final Cache<Scope, Listing> listings =
      Caffeine.newBuilder().maximumSize(MAX_LISTINGS).executor(Runnable::run).build();
  private @Nullable Set<Endpoint> searchable;

  Listings(Wiring wiring) {
    this.wiring = wiring;
    this.managerKey = ChildLabels.managerKeyOf(wiring.settings().options().manager());
  }

  /**
   * The shared list, which is read on first use and not refreshed; null if the server does not
   * serve the endpoint.
   */
  @Nullable Listing shared(Endpoint endpoint, String namespace, boolean withUnmarked) {
    boolean everywhere =
        !endpoint.namespaced() || wiring.live().caches().spanNamespaces(endpoint.kind());
    return listings
        .asMap()
        .compute(
            new Scope(endpoint, everywhere ? "" : namespace),
            (scope, known) ->
                known != null && (known.unmarked() != null || !withUnmarked)
                    ? known
                    : read(endpoint, scope.namespace(), withUnmarked ? "" : managerKey));
  }

  /**
   * Lists the objects that have this label key, or all objects if it is empty; null if the server
   * does not serve the endpoint.
   */
  @Nullable Listing read(Endpoint endpoint, String namespace, String label) {
    Map<String, List<Marks>> marked = new HashMap<>();
    Map<String, List<ObjectRef>> unmarked = new HashMap<>();
    Consumer<MetadataReader.Item> index =
        item -> {
          Marks marks = Marks.of(item.ref(), item.metadata());
          for (String key : marks.labels().keySet()) {
            if (key.startsWith(managerKey + "-")) {
              marked.computeIfAbsent(key, unused -> new ArrayList<>()).add(marks);
            }
          }
          if (marks.labels().isEmpty() && !item.isDeleting()) {
            marks
                .owners()
                .forEach(
                    uid ->
                        unmarked.computeIfAbsent(uid, unused -> new ArrayList<>()).add(item.ref()));
          }
        };
    return Permission.<@Nullable Listing>orElse(
        () -> {
          String version = wiring.server().metadata().list(endpoint, namespace, label, index);
          return version == null
              ? null
              : new Listing(Copy.versionOf(version), marked, label.isEmpty() ? unmarked : null);
        },
        () -> Listing.FORBIDDEN);
  }

  /** Every kind that may have children. The caller removes those that the operator may not list. */
  synchronized Set<Endpoint> searchable() {
    if (searchable == null) {
      searchable =
          Collections.synchronizedSet(new LinkedHashSet<>(wiring.server().endpoints().all()));
    }
    return searchable;
  }
}

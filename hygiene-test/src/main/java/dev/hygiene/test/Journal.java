package dev.hygiene.test;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.internal.Rest;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Every stored version of the objects that a scenario touches. It watches raw JSON, because a model
 * class would add the very defaults that the kit looks for.
 */
final class Journal {
  private final Rest rest;
  private final Predicate<String> ours;
  private final Map<Address, Feed> feeds = new ConcurrentHashMap<>();

  // Events take the journal's lock on the connection's own thread, so never hold it for a reply.
  private final List<Revision> revisions = new ArrayList<>();

  /**
   * An empty one.
   *
   * @param ours the namespaces in which nobody else works; an empty one stands for cluster scope
   */
  Journal(Rest rest, Predicate<String> ours) {
    this.rest = rest;
    this.ours = ours;
  }

  /**
   * Records the target from now on; call it before writing there. In a namespace of ours that takes
   * in the whole collection, and elsewhere only the object, since others work there too.
   */
  void follow(Address.Target target) {
    boolean own = ours.test(target.address().namespace());
    Address.Target scope = own ? target.named("") : target;
    if (own || !target.address().name().isEmpty()) {
      feeds.computeIfAbsent(scope.address(), address -> newFeed(scope));
    }
  }

  private @Nullable Feed newFeed(Address.Target scope) {
    try {
      Map<String, Object> list = rest.find(query(scope));
      return list == null ? null : new Feed(scope, list);
    } catch (KubernetesClientException e) {
      // Some resources, such as bindings, can only be created.
      if (e.getCode() == 405) {
        return null;
      }
      throw e;
    }
  }

  synchronized List<Revision> revisions() {
    return List.copyOf(revisions);
  }

  /** The latest form of each object that has had a revision and still exists. */
  synchronized Map<Address.Target, Map<String, Object>> objects() {
    Map<Address, Revision> latest = new LinkedHashMap<>();
    revisions.forEach(revision -> latest.put(revision.address(), revision));
    Map<Address.Target, Map<String, Object>> objects = new LinkedHashMap<>();
    latest
        .values()
        .forEach(
            revision -> objects.compute(revision.target(), (unused, none) -> revision.after()));
    return objects;
  }

  synchronized List<Revision> since(int position) {
    return List.copyOf(revisions.subList(position, revisions.size()));
  }

  synchronized int size() {
    return revisions.size();
  }

  /** Whether every change that the server has stored so far has arrived. */
  boolean isCurrent() {
    return feeds.values().stream()
        .allMatch(feed -> feed.hasCaughtUpWith(rest.find(query(feed.scope))));
  }

  private static String query(Address.Target scope) {
    String name = scope.address().name();
    return scope.collectionPath()
        + "?fieldSelector="
        + (name.isEmpty() ? "" : Address.encode("metadata.name=" + name));
  }

  private static String nameOf(Object object) {
    return String.valueOf(Trees.get(object, "metadata", "name"));
  }

  private final class Feed {
    private final Address.Target scope;
    private final Map<String, Map<String, Object>> objects = new HashMap<>();
    private long seen;
    private CompletableFuture<Void> watch;
    private @Nullable Object error;

    Feed(Address.Target scope, Map<String, Object> list) {
      this.scope = scope;
      for (Object item : Trees.list(list.get("items"))) {
        // Items of a built-in list carry no kind, and those of a watch do.
        Map<String, Object> object = Trees.map(item);
        object.putIfAbsent("apiVersion", list.get("apiVersion"));
        object.putIfAbsent("kind", String.valueOf(list.get("kind")).replaceFirst("List$", ""));
        objects.put(nameOf(object), object);
      }
      seen = Revision.versionOf(list);
      watch = open();
    }

    private CompletableFuture<Void> open() {
      return rest.stream(query(scope) + "&watch=true&resourceVersion=" + seen, this::receive);
    }

    private void receive(String line) {
      Map<String, Object> event = Trees.map(Json.readObject(line));
      Map<String, Object> object = Trees.map(event.get("object"));
      synchronized (Journal.this) {
        if ("ERROR".equals(event.get("type")) && Objects.equals(object.get("code"), 410L)) {
          error = object.get("message");
        } else if (Revision.versionOf(object) > seen) {
          seen = Revision.versionOf(object);
          boolean deleted = "DELETED".equals(event.get("type"));
          var before =
              deleted ? objects.remove(nameOf(object)) : objects.put(nameOf(object), object);
          revisions.add(new Revision(scope.named(nameOf(object)), before, deleted ? null : object));
        }
      }
    }

    boolean hasCaughtUpWith(@Nullable Map<String, Object> list) {
      synchronized (Journal.this) {
        if (error != null) {
          throw new IllegalStateException(
              "Changes to %s were lost (%s). Do not restart the API server during a scenario."
                  .formatted(scope.address(), error));
        }
        // The server ends a watch after a while, and when its CRD changes.
        if (watch.isDone()) {
          watch = open();
        }
        List<Object> items = Trees.list(Trees.get(list, "items"));
        Set<String> names = items.stream().map(Journal::nameOf).collect(Collectors.toSet());
        return seen >= Revision.versionOf(list)
            || (items.stream().allMatch(item -> Revision.versionOf(item) <= seen)
                && names.containsAll(objects.keySet()));
      }
    }
  }
}

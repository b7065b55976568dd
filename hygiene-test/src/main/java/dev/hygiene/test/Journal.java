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
 * Records every stored version of the objects that a scenario touches. It watches raw JSON, because
 * a model class would add the very defaults that the test kit looks for.
 *
 * <p>Watches are opened on demand. For example, when the operator first patches a Deployment,
 * {@link Traffic} calls {@link #follow} before the server acts. The journal lists the namespace's
 * Deployments and watches from that version, so the patch arrives as a {@link Revision} with the
 * object before and after. Watch events arrive with a delay, so a step ends only once {@link
 * #isCurrent} holds.
 */
final class Journal {
  private final Rest rest;
  private final Predicate<String> isExclusiveNamespace;
  private final Map<Address, Watcher> watchers = new ConcurrentHashMap<>();

  // Watch events take the journal's lock on the HTTP client's thread. Waiting for a reply while
  // holding that lock could therefore deadlock.
  private final List<Revision> revisions = new ArrayList<>();

  /**
   * Creates a journal that watches nothing yet.
   *
   * @param isExclusiveNamespace whether only this scenario uses a namespace; the empty name stands
   *     for cluster scope
   */
  Journal(Rest rest, Predicate<String> isExclusiveNamespace) {
    this.rest = rest;
    this.isExclusiveNamespace = isExclusiveNamespace;
  }

  /**
   * Starts recording changes to the target; call it before writing there. In a namespace that only
   * this scenario uses, the whole collection is watched. Elsewhere only the one object is, since
   * other scenarios write there too.
   */
  void follow(Address.Target target) {
    boolean exclusive = isExclusiveNamespace.test(target.address().namespace());
    Address.Target scope = exclusive ? target.named("") : target;
    if (exclusive || !target.address().name().isEmpty()) {
      watchers.computeIfAbsent(scope.address(), address -> newWatcher(scope));
    }
  }

  private @Nullable Watcher newWatcher(Address.Target scope) {
    try {
      Map<String, Object> list = rest.find(listUrl(scope));
      return list == null ? null : new Watcher(scope, list);
    } catch (KubernetesClientException e) {
      // Some resources, such as bindings, can be created but not listed.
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

  /** Whether the watches have delivered every change that the server has stored so far. */
  boolean isCurrent() {
    return watchers.values().stream()
        .allMatch(watcher -> watcher.hasCaughtUpWith(rest.find(listUrl(watcher.scope))));
  }

  private static String listUrl(Address.Target scope) {
    String name = scope.address().name();
    return scope.collectionPath()
        + "?fieldSelector="
        + (name.isEmpty() ? "" : Rest.encode("metadata.name=" + name));
  }

  private static String nameOf(Object object) {
    return String.valueOf(Trees.get(object, "metadata", "name"));
  }

  /** A list followed by a watch, of one collection or one object. */
  private final class Watcher {
    private final Address.Target scope;
    private final Map<String, Map<String, Object>> objects = new HashMap<>();
    private long lastSeenVersion;
    private CompletableFuture<Void> watch;
    private @Nullable Object expiryMessage;

    Watcher(Address.Target scope, Map<String, Object> list) {
      this.scope = scope;
      for (Object item : Trees.list(list.get("items"))) {
        // The items in a list of a built-in resource have no kind or apiVersion, but watch events
        // do. Without these, the first change would seem to add both.
        Map<String, Object> object = Trees.map(item);
        object.putIfAbsent("apiVersion", list.get("apiVersion"));
        object.putIfAbsent("kind", String.valueOf(list.get("kind")).replaceFirst("List$", ""));
        objects.put(nameOf(object), object);
      }
      lastSeenVersion = Revision.versionOf(list);
      watch = open();
    }

    private CompletableFuture<Void> open() {
      return rest.stream(
          listUrl(scope) + "&watch=true&resourceVersion=" + lastSeenVersion, this::receive);
    }

    private void receive(String line) {
      Map<String, Object> event = Trees.map(Json.readObject(line));
      Map<String, Object> object = Trees.map(event.get("object"));
      synchronized (Journal.this) {
        if ("ERROR".equals(event.get("type")) && Objects.equals(object.get("code"), 410L)) {
          expiryMessage = object.get("message");
        } else if (Revision.versionOf(object) > lastSeenVersion) {
          lastSeenVersion = Revision.versionOf(object);
          boolean deleted = "DELETED".equals(event.get("type"));
          var before =
              deleted ? objects.remove(nameOf(object)) : objects.put(nameOf(object), object);
          revisions.add(
              new Revision(
                  scope.named(nameOf(object)), before, deleted ? null : object, lastSeenVersion));
        }
      }
    }

    boolean hasCaughtUpWith(@Nullable Map<String, Object> list) {
      synchronized (Journal.this) {
        if (expiryMessage != null) {
          throw new IllegalStateException(
              "Changes to %s were lost (%s). Do not restart the API server during a scenario."
                  .formatted(scope.address(), expiryMessage));
        }
        // The server ends a watch after a while, and when its CRD changes.
        if (watch.isDone()) {
          watch = open();
        }
        List<Object> items = Trees.list(Trees.get(list, "items"));
        Set<String> names = items.stream().map(Journal::nameOf).collect(Collectors.toSet());
        // A list's resourceVersion also rises with writes to other resources, which this watch
        // never sees. So it is enough to have seen every item's version and every deletion.
        return lastSeenVersion >= Revision.versionOf(list)
            || (items.stream().allMatch(item -> Revision.versionOf(item) <= lastSeenVersion)
                && names.containsAll(objects.keySet()));
      }
    }
  }
}

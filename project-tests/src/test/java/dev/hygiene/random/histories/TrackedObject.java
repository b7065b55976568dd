package dev.hygiene.random.histories;

import static java.util.Objects.requireNonNull;

import dev.hygiene.fabric8.watch.ObjectCache;
import dev.hygiene.random.Json;
import dev.hygiene.random.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One object as the server has it, and as an informer that lags behind has it. */
final class TrackedObject {
  private final KubernetesClient admin;
  private final String collection;
  private final String name;

  /**
   * The object's versions as JSON, from the one that the informer has to the one that is stored. An
   * empty entry means that the object did not exist.
   */
  private final Deque<Optional<String>> versions = new ArrayDeque<>(List.of(Optional.empty()));

  private Map<String, Object> tree = Map.of();
  private int count;
  private String delivered = "0";

  TrackedObject(KubernetesClient admin, String collection, String name) {
    this.admin = admin;
    this.collection = collection;
    this.name = name;
  }

  static boolean holds(String collection, String kind) {
    return collection.endsWith("/" + kind.toLowerCase(Locale.ROOT) + "s");
  }

  String collection() {
    return collection;
  }

  String name() {
    return name;
  }

  /** The stored object as of the last {@link #refresh}; empty if there is none. */
  Optional<String> json() {
    return versions.getLast();
  }

  /** The same as maps and lists; empty if there is none. */
  Map<String, Object> tree() {
    return tree;
  }

  boolean exists() {
    return !tree.isEmpty();
  }

  /** How many versions there have been. */
  int count() {
    return count;
  }

  /** Whether the informer has received this many versions. */
  boolean hasDelivered(int number) {
    return count - (versions.size() - 1) >= number;
  }

  boolean isInformerBehind() {
    return versions.size() > 1;
  }

  boolean isCached() {
    return versions.getFirst().isPresent();
  }

  /** The stored value under these field names, as of the last {@link #refresh}. */
  @Nullable Object get(String... names) {
    return Trees.get(tree, names);
  }

  /** Whether managedFields give this manager a field of this name, at any depth. */
  boolean isOwnedBy(String manager, String field) {
    return Trees.list(get("metadata", "managedFields")).stream()
        .filter(entry -> manager.equals(Trees.get(entry, "manager")))
        .anyMatch(entry -> Json.write(entry).contains("\"f:" + field + "\""));
  }

  /** The informer's copy; null if it has none. */
  @Nullable HasMetadata cached(InformerStore store) {
    return versions
        .getFirst()
        .map(json -> store.copyOf(json, admin.getKubernetesSerialization()))
        .orElse(null);
  }

  /** The informer as the library's cache. */
  ObjectCache asCache(InformerStore store) {
    return new ObjectCache() {
      @Override
      public boolean watches(String apiVersion, String kind) {
        return store != InformerStore.NONE && holds(collection, kind);
      }

      @Override
      public @Nullable HasMetadata get(String namespace, String wanted) {
        return wanted.equals(name) ? cached(store) : null;
      }

      @Override
      public List<HasMetadata> ownedBy(String uid) {
        HasMetadata whole = cached(InformerStore.WHOLE);
        return whole != null && whole.hasOwnerReferenceFor(uid)
            ? List.of(requireNonNull(cached(store)))
            : List.of();
      }

      @Override
      public String resourceVersion() {
        return delivered;
      }
    };
  }

  void deliver(boolean all) {
    for (int events = all ? versions.size() : 1; events > 0 && versions.size() > 1; events--) {
      versions.removeFirst();
      versions
          .getFirst()
          .ifPresent(
              json ->
                  delivered =
                      String.valueOf(Trees.get(Json.read(json), "metadata", "resourceVersion")));
    }
  }

  void refresh() {
    Optional<String> json = Optional.ofNullable(admin.raw(collection + "/" + name));
    if (!json.equals(versions.getLast())) {
      versions.addLast(json);
      count++;
      tree =
          json.map(text -> Trees.map(admin.getKubernetesSerialization().unmarshal(text, Map.class)))
              .orElse(Map.of());
    }
  }

  void create(String manager, HasMetadata object) {
    create(manager, admin.getKubernetesSerialization().asJson(object));
  }

  void create(String manager, String json) {
    admin.raw(collection + "?fieldManager=" + manager, "POST", json);
    refresh();
  }

  /** A merge patch that sets, or with null removes, the value under these field names. */
  void set(String manager, @Nullable Object value, String... names) {
    Object body = value;
    for (int i = names.length - 1; i >= 0; i--) {
      body = Collections.singletonMap(names[i], body);
    }
    patch(
        manager,
        names[0].equals("status") ? "/status" : "",
        PatchType.JSON_MERGE,
        requireNonNull(body));
  }

  /** Patches the object, if it exists. */
  void patch(String manager, String subresource, PatchType type, Object body) {
    if (!exists()) {
      return;
    }

    HttpRequest request =
        admin
            .getHttpClient()
            .newHttpRequestBuilder()
            .uri(
                admin.getMasterUrl()
                    + collection.substring(1)
                    + "/"
                    + name
                    + subresource
                    + "?fieldManager="
                    + manager)
            .method("PATCH", type.getContentType(), Json.write(body))
            .build();
    HttpResponse<String> response = admin.getHttpClient().sendAsync(request, String.class).join();
    if (!response.isSuccessful()) {
      throw new IllegalStateException("The server refused " + manager + ": " + response.body());
    }
    refresh();
  }

  /** Begins a deletion after which the garbage collector is to leave the object's dependents. */
  void deleteOrphaning() {
    admin.raw(collection + "/" + name, "DELETE", "{\"propagationPolicy\":\"Orphan\"}");
    refresh();
  }

  /** Deletes the object at once, whatever its finalizers. */
  void delete() {
    if (get("metadata", "finalizers") != null) {
      set("kubectl", null, "metadata", "finalizers");
    }
    if (exists()) {
      admin.raw(collection + "/" + name, "DELETE", "{\"propagationPolicy\":\"Background\"}");
      refresh();
    }
  }
}

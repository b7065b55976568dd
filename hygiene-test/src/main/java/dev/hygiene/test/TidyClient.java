package dev.hygiene.test;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.internal.Rest;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A client that creates each namespace before it writes there, and can delete all that it has
 * created. Before its first write to a collection, such as one namespace's ConfigMaps, it notes the
 * names in it. Whatever else the collection has in the end is deleted.
 */
final class TidyClient implements Interceptor {
  private static final String NAMESPACES = "/api/v1/namespaces";
  private static final Set<String> MAY_CREATE = Set.of("POST", "PATCH");

  /** Matches the collection at the start of a path. Its group is the namespace. */
  private static final Pattern COLLECTION =
      Pattern.compile("/(?:api|apis/[^/]+)/[^/]+(?:/namespaces/([^/]+)(?=/))?/[^/]+");

  private final Rest admin;
  private final KubernetesClient client;
  private final Map<String, Set<String>> namesBefore = new LinkedHashMap<>();

  TidyClient(ControlPlane plane) {
    Config config = plane.config();
    config.setNamespace("test");
    admin = new Rest(plane.client());
    client = ControlPlane.newClient(config, this);
  }

  KubernetesClient client() {
    return client;
  }

  @Override
  public synchronized void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
    Matcher collection = COLLECTION.matcher(request.uri().getPath());
    if (!MAY_CREATE.contains(request.method())
        || !collection.lookingAt()
        || namesBefore.containsKey(collection.group())) {
      return;
    }
    String namespace = collection.group(1);
    if (namespace != null && admin.find(NAMESPACES + "/" + namespace) == null) {
      namesBefore.computeIfAbsent(NAMESPACES, this::namesIn);
      admin.send("POST", NAMESPACES, Map.of("metadata", Map.of("name", namespace)));
    }
    namesBefore.put(collection.group(), namesIn(collection.group()));
  }

  void deleteWhatWasCreated() {
    client.close();
    synchronized (this) {
      List<String> collections = new ArrayList<>(namesBefore.keySet());
      // A namespace or a CRD was first written before its objects, and so goes after them.
      Collections.reverse(collections);
      for (String collection : collections) {
        Set<String> created = namesIn(collection);
        created.removeAll(namesBefore.getOrDefault(collection, Set.of()));
        created.forEach(name -> delete(collection, name));
      }
    }
  }

  private void delete(String collection, String name) {
    String path = collection + "/" + name;
    admin.purge(path);
    if (collection.equals(NAMESPACES) && admin.find(path) != null) {
      // No controller runs that would finish the deletion.
      admin.send("PUT", path + "/finalize", Map.of("metadata", Map.of("name", name)));
    }
  }

  /** It is empty also for what cannot be listed, such as access reviews. */
  private Set<String> namesIn(String collection) {
    Set<String> names = new HashSet<>();
    Object list = Json.read(admin.reply("GET", collection, "application/json", ""));
    Trees.list(Trees.get(list, "items"))
        .forEach(item -> names.add(String.valueOf(Trees.get(item, "metadata", "name"))));
    return names;
  }
}

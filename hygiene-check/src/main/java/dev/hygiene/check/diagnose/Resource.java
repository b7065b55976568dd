package dev.hygiene.check.diagnose;

import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Trees;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A kind that the server can list and watch.
 *
 * @param names all that kubectl accepts for it, in lower case and without the group
 */
record Resource(ApiKind kind, String plural, boolean namespaced, List<String> names) {
  /** Kinds whose purpose is to change all the time. */
  private static final Set<String> ALWAYS_CHANGING =
      Set.of("Event", "Event.events.k8s.io", "Lease.coordination.k8s.io");

  /** Every version of every group. A group's preferred version comes first. */
  static List<String> apiVersions(ReadOnlyClient client) throws IOException, InterruptedException {
    Stream<String> ofGroups =
        Trees.list(Trees.get(Json.readObject(client.text("/apis")), "groups")).stream()
            .flatMap(group -> Trees.list(Trees.get(group, "versions")).stream())
            .map(version -> String.valueOf(Trees.get(version, "groupVersion")));
    return Stream.concat(Stream.of("v1"), ofGroups).toList();
  }

  /** The resources of one version that are worth watching. */
  static List<Resource> in(String apiVersion, ReadOnlyClient client)
      throws IOException, InterruptedException {
    return Trees.list(Trees.get(Json.readObject(client.text(root(apiVersion))), "resources"))
        .stream()
        .map(Trees::map)
        .filter(entry -> Trees.list(entry.get("verbs")).containsAll(List.of("list", "watch")))
        .map(entry -> of(apiVersion, entry))
        .filter(resource -> !ALWAYS_CHANGING.contains(resource.kind().withGroup()))
        .toList();
  }

  private static Resource of(String apiVersion, Map<String, Object> entry) {
    String kind = String.valueOf(entry.get("kind"));
    String plural = String.valueOf(entry.get("name"));
    List<String> names =
        Stream.concat(Stream.of(kind, plural), Trees.list(entry.get("shortNames")).stream())
            .map(name -> name.toString().toLowerCase(Locale.ROOT))
            .toList();
    boolean namespaced = Boolean.TRUE.equals(entry.get("namespaced"));
    return new Resource(new ApiKind(apiVersion, kind), plural, namespaced, names);
  }

  private static String root(String apiVersion) {
    return (apiVersion.contains("/") ? "/apis/" : "/api/") + apiVersion;
  }

  /** The path of its objects in a namespace, or in all of them if that is null. */
  String path(@Nullable String namespace) {
    String scope = namespaced && namespace != null ? "/namespaces/" + namespace : "";
    return root(kind.apiVersion()) + scope + "/" + plural;
  }

  /** Whether a name such as {@code deploy} or {@code Deployment.apps} means this resource. */
  boolean isNamed(String given) {
    String lower = given.toLowerCase(Locale.ROOT);
    return names.stream().anyMatch(name -> lower.equals(name) || lower.equals(withGroup(name)));
  }

  private String withGroup(String name) {
    String group = ObjectRef.groupOf(kind.apiVersion());
    return group.isEmpty() ? name : name + "." + group;
  }

  /** As the server's metrics name it, such as {@code deployments.apps}. */
  @Override
  public String toString() {
    return withGroup(plural);
  }
}

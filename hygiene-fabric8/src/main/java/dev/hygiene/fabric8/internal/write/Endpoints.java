package dev.hygiene.fabric8.internal.write;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.model.Models;
import io.fabric8.kubernetes.api.model.APIGroup;
import io.fabric8.kubernetes.api.model.APIResourceList;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GroupVersionForDiscovery;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds where the server keeps a kind: from its class, or else by discovery. Safe across threads.
 */
public final class Endpoints {
  private static final int MAX_KINDS = 1000;

  /** Where the objects of one kind are. */
  public record Endpoint(ApiKind kind, String plural, boolean namespaced) {
    /** The path of those in a namespace; with an empty one, of all. */
    public String path(String namespace) {
      return (kind.apiVersion().contains("/") ? "/apis/" : "/api/")
          + kind.apiVersion()
          + (namespaced && !namespace.isEmpty() ? "/namespaces/" + namespace : "")
          + "/"
          + plural;
    }
  }

  private final KubernetesClient client;
  private final Models models;
  private final Cache<ApiKind, Endpoint> discovered =
      Caffeine.newBuilder().maximumSize(MAX_KINDS).executor(Runnable::run).build();

  Endpoints(KubernetesClient client, Models models) {
    this.client = client;
    this.models = models;
  }

  /** That of an object's kind; null if it is generic and the server does not serve it. */
  public @Nullable Endpoint of(HasMetadata object) {
    ApiKind kind = new ApiKind(object.getApiVersion(), object.getKind());
    Class<?> type = models.classOf(object);
    if (!GenericKubernetesResource.class.isAssignableFrom(type)) {
      return new Endpoint(
          kind,
          object.getClass() == type ? object.getPlural() : HasMetadata.getPlural(type),
          Namespaced.class.isAssignableFrom(type));
    }
    Endpoint known = discovered.getIfPresent(kind);
    return known == null ? discover(kind) : known;
  }

  /** That of a kind in whichever version the server now serves it; null if in none. */
  public @Nullable Endpoint inAnyVersion(ApiKind kind) {
    String name = ObjectRef.groupOf(kind.apiVersion());
    APIGroup group = name.isEmpty() ? null : client.getApiGroup(name);
    List<GroupVersionForDiscovery> versions = group == null ? List.of() : group.getVersions();
    return versions.stream()
        .map(version -> discover(new ApiKind(version.getGroupVersion(), kind.kind())))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private @Nullable Endpoint discover(ApiKind kind) {
    APIResourceList served = client.getApiResources(kind.apiVersion());
    Optional<Endpoint> found =
        Stream.ofNullable(served)
            .flatMap(list -> list.getResources().stream())
            .filter(
                resource ->
                    resource.getKind().equals(kind.kind()) && !resource.getName().contains("/"))
            .map(resource -> new Endpoint(kind, resource.getName(), resource.getNamespaced()))
            .findFirst();
    found.ifPresent(endpoint -> discovered.put(kind, endpoint));
    return found.orElse(null);
  }
}

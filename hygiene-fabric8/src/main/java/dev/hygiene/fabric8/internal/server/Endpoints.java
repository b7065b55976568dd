package dev.hygiene.fabric8.internal.server;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.model.Models;
import io.fabric8.kubernetes.api.model.APIGroup;
import io.fabric8.kubernetes.api.model.APIResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GroupVersionForDiscovery;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the REST endpoint of a kind, from its Java class or else by API discovery. Safe across
 * threads.
 */
public final class Endpoints {
  private static final Logger LOG = LoggerFactory.getLogger("dev.hygiene");
  private static final int MAX_KINDS = 1000;

  /** The REST endpoint of one kind. */
  public record Endpoint(ApiKind kind, String plural, boolean namespaced) {
    /** The URL path of the objects in a namespace, or of all objects if the namespace is empty. */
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
  private final Map<Class<?>, String> plurals = new ConcurrentHashMap<>();
  private final Cache<ApiKind, Endpoint> discovered =
      Caffeine.newBuilder().maximumSize(MAX_KINDS).executor(Runnable::run).build();

  Endpoints(KubernetesClient client, Models models) {
    this.client = client;
    this.models = models;
  }

  /**
   * The endpoint of an object's kind; null if the object is generic and the server does not serve
   * its kind.
   */
  public @Nullable Endpoint of(HasMetadata object) {
    ApiKind kind = new ApiKind(object.getApiVersion(), object.getKind());
    Class<?> type = models.classOf(object);
    if (!GenericKubernetesResource.class.isAssignableFrom(type)) {
      // fabric8 derives a plural from annotations and word rules, which takes longer than an idle
      // apply.
      String plural =
          plurals.computeIfAbsent(
              type,
              unused ->
                  object.getClass() == type ? object.getPlural() : HasMetadata.getPlural(type));
      return new Endpoint(kind, plural, Namespaced.class.isAssignableFrom(type));
    }
    Endpoint known = discovered.getIfPresent(kind);
    return known == null ? discover(kind) : known;
  }

  /**
   * The endpoint of a kind; null if fabric8 has no class for it and the server does not serve it.
   */
  public @Nullable Endpoint of(ApiKind kind) {
    return of(models.named(kind.named("", "any")));
  }

  /**
   * The versions in which the server serves the group of an apiVersion; none for the core group.
   */
  public List<String> versionsOf(String apiVersion) {
    String name = ObjectRef.groupOf(apiVersion);
    APIGroup group = name.isEmpty() ? null : client.getApiGroup(name);
    return group == null
        ? List.of()
        : group.getVersions().stream().map(GroupVersionForDiscovery::getGroupVersion).toList();
  }

  /**
   * The endpoints of all kinds that can be listed and deleted. An API group that does not answer is
   * skipped.
   */
  public List<Endpoint> all() {
    KubernetesClient once = Clients.withoutRetries(client);
    List<String> versions = new ArrayList<>(List.of("v1"));
    once.getApiGroups()
        .getGroups()
        .forEach(
            group ->
                group.getVersions().forEach(version -> versions.add(version.getGroupVersion())));
    // A group lists its preferred version first.
    Map<String, Endpoint> byKind = new LinkedHashMap<>();
    for (String version : versions) {
      try {
        served(once, version)
            .filter(resource -> resource.getVerbs().containsAll(List.of("list", "delete")))
            .map(resource -> endpointOf(version, resource))
            .forEach(endpoint -> byKind.putIfAbsent(endpoint.kind().withGroup(), endpoint));
      } catch (KubernetesClientException e) {
        LOG.debug("The kinds of {} are not known", version, e);
      }
    }
    return List.copyOf(byKind.values());
  }

  /** The endpoint of a kind in any version that the server serves; null if there is none. */
  public @Nullable Endpoint inAnyVersion(ApiKind kind) {
    return versionsOf(kind.apiVersion()).stream()
        .map(version -> discover(new ApiKind(version, kind.kind())))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private @Nullable Endpoint discover(ApiKind kind) {
    Optional<Endpoint> found =
        served(client, kind.apiVersion())
            .filter(resource -> resource.getKind().equals(kind.kind()))
            .map(resource -> endpointOf(kind.apiVersion(), resource))
            .findFirst();
    found.ifPresent(endpoint -> discovered.put(kind, endpoint));
    return found.orElse(null);
  }

  private static Stream<APIResource> served(KubernetesClient through, String apiVersion) {
    return Stream.ofNullable(through.getApiResources(apiVersion))
        .flatMap(list -> list.getResources().stream())
        .filter(resource -> !resource.getName().contains("/"));
  }

  private static Endpoint endpointOf(String apiVersion, APIResource resource) {
    return new Endpoint(
        new ApiKind(apiVersion, resource.getKind()), resource.getName(), resource.getNamespaced());
  }
}

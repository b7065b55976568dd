package dev.hygiene.fabric8.internal.children;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.plan.Removal;
import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.write.Endpoints;
import dev.hygiene.fabric8.internal.write.Wiring;
import dev.hygiene.fabric8.internal.write.Writer;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the objects that may be an owner's children, in the caches or else on the server. */
record Search(Wiring wiring, Writer writer, Household household) {
  private static final int PAGE = 500;

  /**
   * Adds them to the family's members.
   *
   * @return the resourceVersions of those that only a cache showed
   */
  Map<Fingerprint, String> run(Set<ApiKind> kinds) {
    Family family = household.family();
    Map<Fingerprint, String> cached = new HashMap<>();
    Set<String> stillCached = new HashSet<>();
    Set<ApiKind> watched = watchedKinds();
    for (ApiKind kind : kinds) {
      if (!watched.contains(kind)
          && !family.searched.contains(kind)
          && !family.forbidden.contains(kind)) {
        onServer(kind);
      }
      for (HasMetadata object : wiring.caches().ownedBy(kind, household.target().uid())) {
        ObjectRef ref = refOf(kind, object);
        String version = requireNonNullElse(object.getMetadata().getResourceVersion(), "");
        stillCached.add(version);
        if (family.members.containsKey(ref.key())
            || (!family.dismissed.contains(version)
                && (Models.entries(object).isEmpty() || isChild(object)))) {
          family.members.putIfAbsent(ref.key(), ref);
          cached.put(ref.key(), version);
        }
      }
    }
    family.dismissed.retainAll(stillCached);
    return cached;
  }

  /** Whether this manager applied the object for the owner, and it is not being deleted. */
  boolean isChild(HasMetadata object) {
    return !object.isMarkedForDeletion()
        && Removal.isChild(
            wiring.settings().options(),
            new ObjectCopy<>(object, wiring.models()),
            household.target().uid());
  }

  /** A cache counts only for a kind of which it shows every listed child. */
  private Set<ApiKind> watchedKinds() {
    Set<ApiKind> kinds = new HashSet<>(household.kinds());
    household.listed().stream()
        .map(Child::ref)
        .filter(ref -> !writer.isCached(ref))
        .forEach(ref -> kinds.remove(ref.apiKind()));
    return kinds;
  }

  private void onServer(ApiKind kind) {
    try {
      HasMetadata sample =
          household.listed().stream()
              .filter(child -> child.ref().apiKind().equals(kind))
              .map(Child::named)
              .findFirst()
              .orElseGet(() -> wiring.models().named(kind.named("", "any")));
      if (!list(wiring.endpoints().of(sample))) {
        list(wiring.endpoints().inAnyVersion(kind));
      }
      household.family().searched.add(kind);
    } catch (KubernetesClientException e) {
      if (e.getCode() != 403) {
        throw e;
      }
      household.family().forbidden.add(kind);
      wiring
          .listeners()
          .warnOnce(
              household.owner(),
              "",
              "the operator may not list %s, so it cannot find such children from before its start to prune them. Grant it list, get and delete."
                  .formatted(kind.withGroup()));
    }
  }

  /** False if the server does not serve the endpoint. */
  private boolean list(Endpoints.@Nullable Endpoint endpoint) {
    if (endpoint == null) {
      return false;
    }
    String next = "";
    do {
      String json =
          wiring
              .client()
              .raw(
                  endpoint.path(household.target().ref().namespace())
                      + "?limit="
                      + PAGE
                      + "&continue="
                      + URLEncoder.encode(next, UTF_8));
      if (json == null) {
        return false;
      }
      GenericKubernetesResourceList page =
          wiring
              .client()
              .getKubernetesSerialization()
              .unmarshal(json, GenericKubernetesResourceList.class);
      page.getItems().stream()
          .filter(this::isChild)
          .map(object -> refOf(endpoint.kind(), object))
          .forEach(ref -> household.family().members.put(ref.key(), ref));
      next = requireNonNullElse(page.getMetadata().getContinue(), "");
    } while (!next.isEmpty());
    return true;
  }

  /** The items of a list need not state their kind. */
  private static ObjectRef refOf(ApiKind kind, HasMetadata object) {
    return kind.named(
        requireNonNullElse(object.getMetadata().getNamespace(), ""),
        object.getMetadata().getName());
  }
}

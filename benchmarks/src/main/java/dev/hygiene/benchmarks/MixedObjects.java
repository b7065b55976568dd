package dev.hygiene.benchmarks;

import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Many desired objects of several kinds in one namespace, and a cache of the stored ones. */
final class MixedObjects {
  /** One object in twenty is a custom resource. */
  private static final List<BiFunction<String, String, HasMetadata>> MIX =
      Stream.of(
              times(
                  5,
                  (namespace, name) ->
                      Manifests.deployment(namespace, name, ObjectType.DEPLOYMENT.usualItems)),
              times(1, (namespace, name) -> Manifests.statefulSet(namespace, name, 5)),
              times(4, Manifests::service),
              times(5, Manifests::configMap),
              times(2, Manifests::secret),
              times(2, Manifests::role),
              times(1, Manifests::route))
          .flatMap(List::stream)
          .toList();

  final List<HasMetadata> builtIn = new ArrayList<>();
  final List<HasMetadata> custom = new ArrayList<>();

  private final KubernetesClient admin;
  private final String namespace;
  private final Map<String, HasMetadata> cache = new HashMap<>();

  /** Only builds the desired objects; the first pass creates them. */
  MixedObjects(ControlPlane plane, int size) {
    admin = plane.client();
    namespace = plane.newNamespace();
    Route.install(plane);
    for (int i = 0; i < size; i++) {
      HasMetadata object = MIX.get(i % MIX.size()).apply(namespace, "app-" + i);
      (object instanceof GenericKubernetesResource ? custom : builtIn).add(object);
    }
  }

  int size() {
    return builtIn.size() + custom.size();
  }

  @Nullable HasMetadata cached(HasMetadata desired) {
    return cache.get(desired.getMetadata().getName());
  }

  /** Brings the cache up to date, as informers would, and returns how many objects had changed. */
  int refresh() {
    List<HasMetadata> stored = new ArrayList<>();
    builtIn.stream()
        .map(HasMetadata::getClass)
        .distinct()
        .forEach(
            kind -> stored.addAll(admin.resources(kind).inNamespace(namespace).list().getItems()));
    HasMetadata route = custom.get(0);
    stored.addAll(
        admin
            .genericKubernetesResources(route.getApiVersion(), route.getKind())
            .inNamespace(namespace)
            .list()
            .getItems());
    int changed = 0;
    for (HasMetadata object : stored) {
      HasMetadata before = cached(object);
      if (before == null || !version(before).equals(version(object))) {
        cache.put(object.getMetadata().getName(), object);
        changed++;
      }
    }
    return changed;
  }

  /** Lets another writer change one of the operator's labels on this many objects of all kinds. */
  void tamperWith(int count) {
    List<HasMetadata> all = Stream.concat(builtIn.stream(), custom.stream()).toList();
    for (int i = 0; i < count; i++) {
      OtherWriter.patch(
          admin,
          all.get(i * all.size() / count),
          Map.of("metadata", Map.of("labels", Map.of("app.kubernetes.io/component", "other"))));
    }
  }

  private static String version(HasMetadata object) {
    return object.getMetadata().getResourceVersion();
  }

  private static List<BiFunction<String, String, HasMetadata>> times(
      int count, BiFunction<String, String, HasMetadata> manifest) {
    return Collections.nCopies(count, manifest);
  }
}

package dev.hygiene.benchmarks;

import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A custom resource in a class of the operator author's own. */
@Group("benchmarks.hygiene.dev")
@Version("v1")
final class Route extends CustomResource<Route.Spec, Route.Status> implements Namespaced {
  private static final long serialVersionUID = 1;

  record Spec(List<Backend> backends) {}

  record Backend(String service, String path, int port, int weight) {}

  record Status(long observedGeneration, @Nullable List<Backend> readyBackends) {}

  static void install(ControlPlane plane) {
    Manifests.installCrd(plane, "routes.yaml");
  }
}

package dev.hygiene.benchmarks;

import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;

/** The sorts of Java class that the library reads in different ways. Each object has one list. */
public enum ObjectType {
  /** A built-in kind. The list holds env vars. */
  DEPLOYMENT(20),
  /** A custom resource as a {@link GenericKubernetesResource}. The list holds backends. */
  GENERIC(3),
  /** A custom resource whose model fabric8 has generated: the Gateway API's HTTPRoute. */
  GENERATED_MODEL(3),
  /** The same resource as {@link #GENERIC}, in the author's own class {@link Route}. */
  OWN_CLASS(3);

  /** The length of the list in an everyday object. */
  final int usualItems;

  ObjectType(int usualItems) {
    this.usualItems = usualItems;
  }

  /** Builds a desired object for a new namespace, and installs its CRD if it needs one. */
  HasMetadata desired(ControlPlane plane, int items) {
    String namespace = plane.newNamespace();
    if (this != DEPLOYMENT) {
      Manifests.installCrd(plane, this == GENERATED_MODEL ? "httproutes.yaml" : "routes.yaml");
    }
    return switch (this) {
      case DEPLOYMENT -> Manifests.deployment(namespace, "web", items);
      case GENERATED_MODEL -> Manifests.httpRoute(namespace, "web", items);
      case OWN_CLASS -> Manifests.typedRoute(namespace, "web", items);
      case GENERIC ->
          plane
              .client()
              .getKubernetesSerialization()
              .convertValue(
                  Manifests.typedRoute(namespace, "web", items), GenericKubernetesResource.class);
    };
  }
}

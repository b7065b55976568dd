package dev.hygiene.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
import io.fabric8.kubernetes.api.model.gatewayapi.v1.HTTPBackendRefBuilder;
import io.fabric8.kubernetes.api.model.gatewayapi.v1.HTTPRoute;
import io.fabric8.kubernetes.api.model.gatewayapi.v1.HTTPRouteBuilder;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBuilder;
import java.io.InputStream;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Desired objects, as an operator builds them. The built-in ones are written exactly as the server
 * stores them, so that JOSDK's matcher sees no false drift and is measured at its best.
 */
final class Manifests {
  /** The field manager of whichever operator is being measured. */
  static final String MANAGER = "benchmark";

  private Manifests() {}

  static void installCrd(ControlPlane plane, String file) {
    InputStream crd = requireNonNull(Manifests.class.getResourceAsStream(file));
    plane.installCrd(
        plane.client().getKubernetesSerialization().unmarshal(crd, CustomResourceDefinition.class));
  }

  static Deployment deployment(String namespace, String name, int envVars) {
    return new DeploymentBuilder()
        .withMetadata(metadata(namespace, name))
        .withNewSpec()
        .withReplicas(2)
        .withNewSelector()
        .withMatchLabels(labels(name))
        .endSelector()
        .withTemplate(template(name, envVars))
        .endSpec()
        .build();
  }

  static StatefulSet statefulSet(String namespace, String name, int envVars) {
    return new StatefulSetBuilder()
        .withMetadata(metadata(namespace, name))
        .withNewSpec()
        .withReplicas(2)
        .withServiceName(name)
        .withNewSelector()
        .withMatchLabels(labels(name))
        .endSelector()
        .withTemplate(template(name, envVars))
        .endSpec()
        .build();
  }

  static Service service(String namespace, String name) {
    return new ServiceBuilder()
        .withMetadata(metadata(namespace, name))
        .withNewSpec()
        .withClusterIP("None")
        .withSelector(labels(name))
        .addNewPort()
        .withName("http")
        .withProtocol("TCP")
        .withPort(80)
        .withNewTargetPort(8080)
        .endPort()
        .endSpec()
        .build();
  }

  static ConfigMap configMap(String namespace, String name) {
    return new ConfigMapBuilder()
        .withMetadata(metadata(namespace, name))
        .withData(files("listen=8080\nname=" + name))
        .build();
  }

  static Secret secret(String namespace, String name) {
    return new SecretBuilder()
        .withMetadata(metadata(namespace, name))
        .addToData("token", Base64.getEncoder().encodeToString(name.getBytes(UTF_8)))
        .build();
  }

  static Role role(String namespace, String name) {
    return new RoleBuilder()
        .withMetadata(metadata(namespace, name))
        .addNewRule()
        .withApiGroups("")
        .withResources("configmaps", "pods")
        .withVerbs("get", "list", "watch")
        .endRule()
        .build();
  }

  /** It leaves out the backend's weight, so the server stores it with the CRD's default. */
  static GenericKubernetesResource route(String namespace, String name) {
    return new GenericKubernetesResourceBuilder()
        .withApiVersion("benchmarks.hygiene.dev/v1")
        .withKind("Route")
        .withMetadata(metadata(namespace, name))
        .addToAdditionalProperties("spec", Map.of("backends", List.of(Map.of("service", name))))
        .build();
  }

  /** The same kind as a typed object. It sets every field, so the server adds no default. */
  static Route typedRoute(String namespace, String name, int backends) {
    Route route = new Route();
    route.setMetadata(metadata(namespace, name));
    route.setSpec(new Route.Spec(backends(backends)));
    return route;
  }

  static HTTPRoute httpRoute(String namespace, String name, int backends) {
    return new HTTPRouteBuilder()
        .withMetadata(metadata(namespace, name))
        .withNewSpec()
        .addNewRule()
        .withBackendRefs(
            IntStream.range(0, backends)
                .mapToObj(
                    i ->
                        new HTTPBackendRefBuilder()
                            .withName("service-" + i)
                            .withNamespace("backends")
                            .withPort(8080)
                            .withWeight(1)
                            .build())
                .toList())
        .endRule()
        .endSpec()
        .build();
  }

  static List<Route.Backend> backends(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> new Route.Backend("service-" + i, "/api/v1/resources/" + i, 8080, 1))
        .toList();
  }

  /** A ConfigMap's data: four files with this content. */
  static Map<String, String> files(String content) {
    Map<String, String> files = new TreeMap<>();
    IntStream.range(0, 4).forEach(i -> files.put("part-" + i + ".properties", content));
    return files;
  }

  private static ObjectMeta metadata(String namespace, String name) {
    return new ObjectMetaBuilder()
        .withNamespace(namespace)
        .withName(name)
        .withLabels(labels(name))
        .build();
  }

  private static Map<String, String> labels(String name) {
    return new TreeMap<>(
        Map.of("app.kubernetes.io/name", name, "app.kubernetes.io/component", "server"));
  }

  private static PodTemplateSpec template(String name, int envVars) {
    return new PodTemplateSpecBuilder()
        .withNewMetadata()
        .withLabels(labels(name))
        .endMetadata()
        .withNewSpec()
        .addNewContainer()
        .withName("server")
        .withImage("example.com/server:1.4.2")
        .withEnv(
            IntStream.range(0, envVars)
                .mapToObj(i -> new EnvVar("SETTING_" + i, "value-" + i, null))
                .toList())
        .addNewPort()
        .withName("http")
        .withContainerPort(8080)
        .withProtocol("TCP")
        .endPort()
        .withNewResources()
        .addToRequests("cpu", new Quantity("100m"))
        .addToRequests("memory", new Quantity("128Mi"))
        .addToLimits("memory", new Quantity("256Mi"))
        .endResources()
        .endContainer()
        .endSpec()
        .build();
  }
}

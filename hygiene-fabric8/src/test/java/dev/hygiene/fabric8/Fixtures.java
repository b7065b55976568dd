package dev.hygiene.fabric8;

import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Builds small Kubernetes objects for tests, all in one namespace. */
record Fixtures(String namespace) {
  /** A stamp: a bookkeeping label that a GitOps tool, here Flux, changes on every sync. */
  static final String STAMP = "kustomize.toolkit.fluxcd.io/checksum";

  static final KubernetesSerialization YAML = new KubernetesSerialization();

  private static final AtomicInteger GROUPS = new AtomicInteger();

  static Map<String, Object> tree(String yaml) {
    return Trees.map(YAML.unmarshal(yaml.startsWith("{") ? "---\n" + yaml : yaml, Map.class));
  }

  static String json(String yaml) {
    return YAML.asJson(tree(yaml));
  }

  static Container container(Deployment deployment) {
    return deployment.getSpec().getTemplate().getSpec().getContainers().get(0);
  }

  static String collectionOf(HasMetadata object) {
    return "%s/%s/namespaces/%s/%ss"
        .formatted(
            object.getApiVersion().contains("/") ? "/apis" : "/api",
            object.getApiVersion(),
            object.getMetadata().getNamespace(),
            object.getKind().toLowerCase(Locale.ROOT));
  }

  /** An apiVersion that no other test uses. */
  static String newApi() {
    return "g" + GROUPS.incrementAndGet() + ".example.com/v1";
  }

  /**
   * The CRD of the kind Gadget, with these schemas for its spec and status. If the status schema is
   * null, the CRD has no status subresource.
   */
  static HasMetadata gadgetCrd(String api, String spec, String status) {
    String group = api.substring(0, api.indexOf('/'));
    return YAML.unmarshal(
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: gadgets.%s}
        spec:
          group: %s
          scope: Namespaced
          names: {kind: Gadget, plural: gadgets}
          versions:
            - name: v1
              served: true
              storage: true
              subresources: %s
              schema: {openAPIV3Schema: {type: object, properties: {spec: %s, status: %s}}}
        """
            .formatted(
                group,
                group,
                status == null ? "{}" : "{status: {}}",
                spec,
                status == null ? spec : status),
        GenericKubernetesResource.class);
  }

  <T extends HasMetadata> T of(Class<T> type, String yaml) {
    T object = YAML.unmarshal(json(yaml), type);
    object.getMetadata().setNamespace(namespace);
    return object;
  }

  GenericKubernetesResource generic(String yaml) {
    return of(GenericKubernetesResource.class, yaml);
  }

  GenericKubernetesResource gadget(String api, String spec) {
    return generic(
        "{apiVersion: %s, kind: Gadget, metadata: {name: one}, spec: %s}".formatted(api, spec));
  }

  ConfigMap config(String data) {
    return of(ConfigMap.class, "{metadata: {name: config}, data: %s}".formatted(data));
  }

  /** An owner whose pause-restarts annotation has this value. */
  ConfigMap ownerWithPause(boolean paused) {
    return of(
        ConfigMap.class,
        "metadata: {name: primary, annotations: {hygiene.dev/pause-restarts: '%s'}}"
            .formatted(paused));
  }

  Secret secret(String content) {
    return of(Secret.class, "{metadata: {name: login}, %s}".formatted(content));
  }

  Deployment deployment() {
    return deployment("");
  }

  /** A Deployment whose only container has these extra fields, given as YAML. */
  Deployment deployment(String container) {
    return of(Deployment.class, workload("", container));
  }

  /** A StatefulSet with one claim template. */
  StatefulSet statefulSet(String storage) {
    String claims =
        "serviceName: web, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: '%s'}}}}],";
    return of(
        StatefulSet.class,
        workload(
            claims.formatted(storage), "resources: {limits: {memory: '%s'}}".formatted(storage)));
  }

  /**
   * A copy with the {@link #STAMP} label on the Deployment and on its pod template, as built by an
   * operator that copies all of its owner's labels.
   */
  static Deployment stamped(Deployment deployment, String commit) {
    return new DeploymentBuilder(deployment)
        .editMetadata()
        .addToLabels(STAMP, commit)
        .endMetadata()
        .editSpec()
        .editTemplate()
        .editMetadata()
        .addToLabels(STAMP, commit)
        .endMetadata()
        .endTemplate()
        .endSpec()
        .build();
  }

  static Deployment scaled(Deployment deployment, int replicas) {
    return new DeploymentBuilder(deployment).editSpec().withReplicas(replicas).endSpec().build();
  }

  static Deployment withImage(Deployment deployment, String image) {
    Deployment copy = new DeploymentBuilder(deployment).build();
    container(copy).setImage(image);
    return copy;
  }

  static String workload(String spec, String container) {
    return """
        {metadata: {name: web}, spec: {%s selector: {matchLabels: {app: web}},
          template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', %s}]}}}}
        """
        .formatted(spec, container);
  }
}

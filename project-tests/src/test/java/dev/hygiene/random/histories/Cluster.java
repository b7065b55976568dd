package dev.hygiene.random.histories;

import dev.hygiene.core.internal.children.ChildLabels;
import dev.hygiene.random.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The objects of one history, and the pods that a controller would run for them. */
final class Cluster {
  static final String GROUP = "histories.example.com";

  final Watched primary;
  final Watched config;
  final Watched workload;

  /** A child that comes and goes, and the only one of its kind. */
  final Watched spare;

  final Pods pods;
  final String name;

  private final Watched sibling;
  private final KubernetesClient admin;
  private final String namespace;
  private final History history;

  Cluster(KubernetesClient admin, String namespace, String name, History history) {
    this.admin = admin;
    this.namespace = namespace;
    this.name = name;
    this.history = history;
    String in = "/namespaces/" + namespace + "/";
    this.primary =
        new Watched(admin, "/apis/" + GROUP + "/v1" + in + plural(history.keyed()), name);
    this.config = new Watched(admin, "/api/v1" + in + "configmaps", name);
    this.workload =
        new Watched(
            admin,
            "/apis/apps/v1" + in + (history.onDelete() ? "statefulsets" : "deployments"),
            name);
    this.spare = new Watched(admin, "/api/v1" + in + "serviceaccounts", name);
    this.sibling = new Watched(admin, "/apis/apps/v1" + in + "deployments", name + "-sibling");
    AtomicInteger started = new AtomicInteger();
    this.pods =
        new Pods(
            workload,
            config,
            history.onDelete(),
            () ->
                new Watched(
                    admin, "/api/v1" + in + "pods", name + "-" + started.incrementAndGet()));
  }

  /** The CRD of the primaries whose conditions are keyed, or of those whose are atomic. */
  static HasMetadata crd(KubernetesClient admin, boolean keyed) {
    String yaml =
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: %1$s.%2$s}
        spec:
          group: %2$s
          scope: Namespaced
          names: {kind: %3$s, plural: %1$s}
          versions:
            - name: v1
              served: true
              storage: true
              subresources: {status: {}}
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    spec: {type: object, additionalProperties: {type: string}}
                    status:
                      type: object
                      properties:
                        conditions:
                          type: array
                          %4$s
                          items:
                            type: object
                            required: [type]
                            properties: {type: {type: string}}
                            x-kubernetes-preserve-unknown-fields: true
        """;
    String listType =
        "x-kubernetes-list-type: map\n" + " ".repeat(18) + "x-kubernetes-list-map-keys: [type]";
    return admin
        .getKubernetesSerialization()
        .unmarshal(yaml.formatted(plural(keyed), GROUP, kind(keyed), keyed ? listType : ""));
  }

  List<Watched> all() {
    return List.of(primary, config, workload, spare);
  }

  /**
   * The operator's field manager. Each history has its own, since rolls are counted in the whole
   * cluster.
   */
  String manager() {
    return "operator-" + name;
  }

  /** Gives the operator another workload that is in a roll, or takes it away. */
  void showSibling(boolean rolling) {
    sibling.delete();
    if (rolling) {
      HasMetadata other =
          object(
              admin,
              "apps/v1",
              "Deployment",
              namespace,
              sibling.name(),
              "spec: {selector: {matchLabels: {app: b}}, template: {metadata: {labels: {app: b}}, spec: {containers: [{name: app, image: app}]}}}");
      other.getMetadata().setLabels(Map.of(ChildLabels.managerKeyOf(manager()), "sibling"));
      admin.resource(other).fieldManager(manager()).serverSideApply();
      sibling.refresh();
      sibling.set("user", 2, "spec", "replicas");
      sibling.set(
          "kube-controller-manager",
          Map.of("observedGeneration", 2, "replicas", 3, "updatedReplicas", 1),
          "status");
    }
  }

  /** Deletes all of it. */
  void end() {
    all().forEach(Watched::refresh);
    all().forEach(Watched::delete);
    sibling.delete();
    pods.sync();
  }

  /** Gives each informer its next event, or all of them. */
  void deliver(boolean all) {
    all().forEach(object -> object.deliver(all));
  }

  HasMetadata newPrimary() {
    return object(GROUP + "/v1", kind(history.keyed()), "spec: {written: by-the-user}");
  }

  HasMetadata newSpare() {
    return object("v1", "ServiceAccount", "automountServiceAccountToken: false");
  }

  HasMetadata newConfig(String value) {
    return object("v1", "ConfigMap", "data: {mode: " + value + "}");
  }

  /**
   * It spells out a zero and leaves a list key to its default, as real workloads do.
   *
   * @param order shuffles the env list, if the operator ignores its order
   */
  HasMetadata newWorkload(Wishes wishes, Random order) {
    List<String> env = new ArrayList<>();
    env.add("{name: LEVEL, value: info}");
    env.add("{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}");
    if (history.spellsOutZero()) {
      env.add("{name: EMPTY, value: ''}");
    }
    if (history.has(Option.IGNORE_ORDER)) {
      Collections.shuffle(env, order);
    }
    String tolerations =
        "tolerations: [{key: %s, value: %s}]".formatted(Template.OURS, wishes.toleration);
    String strategy = wishes.strategy.isEmpty() ? "" : "strategy: {type: " + wishes.strategy + "}";
    return object(
        "apps/v1",
        history.onDelete() ? "StatefulSet" : "Deployment",
        """
        spec:
          replicas: %d
          selector: {matchLabels: {app: %4$s}}
          template:
            metadata: {labels: {app: %4$s}}
            spec:
              containers:
                - {name: app, image: '%s', ports: [{containerPort: 80}], env: %s, envFrom: [{configMapRef: {name: %s}}]}
              %s
          %s
        """
            .formatted(
                wishes.replicas,
                wishes.image,
                env,
                name,
                history.has(Option.SHARE_LIST) ? tolerations : "",
                history.onDelete() ? "updateStrategy: {type: OnDelete}" : strategy));
  }

  boolean isOnDelete() {
    return history.onDelete();
  }

  Template template() {
    return new Template(workload.get("spec", "template"));
  }

  @Nullable Object baseline() {
    return workload.get("metadata", "annotations", "hygiene.dev/restart-inputs");
  }

  /** The reason of each of the primary's conditions, by type. */
  Map<Object, Object> conditions() {
    return Trees.list(primary.get("status", "conditions")).stream()
        .map(Trees::map)
        .collect(Collectors.toMap(each -> each.get("type"), each -> each.get("reason")));
  }

  private HasMetadata object(String apiVersion, String kind, String content) {
    return object(admin, apiVersion, kind, namespace, name, content);
  }

  static HasMetadata object(
      KubernetesClient admin,
      String apiVersion,
      String kind,
      String namespace,
      String name,
      String content) {
    return admin
        .getKubernetesSerialization()
        .unmarshal(
            "apiVersion: %s\nkind: %s\nmetadata: {name: %s, namespace: %s}\n%s"
                .formatted(apiVersion, kind, name, namespace, content));
  }

  private static String kind(boolean keyed) {
    return keyed ? "Keyed" : "Atomic";
  }

  private static String plural(boolean keyed) {
    return kind(keyed).toLowerCase(Locale.ROOT) + "s";
  }
}

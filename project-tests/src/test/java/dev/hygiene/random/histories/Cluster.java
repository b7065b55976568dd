package dev.hygiene.random.histories;

import dev.hygiene.core.internal.stored.ChildLabels;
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

  final TrackedObject primary;
  final TrackedObject config;
  final TrackedObject workload;

  /**
   * An optional child. It is the only ServiceAccount, so dropping it also drops its kind from the
   * list of children.
   */
  final TrackedObject spare;

  final SimulatedPods pods;
  final String name;

  private final TrackedObject sibling;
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
        new TrackedObject(admin, "/apis/" + GROUP + "/v1" + in + plural(history.keyed()), name);
    this.config = new TrackedObject(admin, "/api/v1" + in + "configmaps", name);
    this.workload =
        new TrackedObject(
            admin,
            "/apis/apps/v1" + in + (history.onDelete() ? "statefulsets" : "deployments"),
            name);
    this.spare = new TrackedObject(admin, "/api/v1" + in + "serviceaccounts", name);
    this.sibling =
        new TrackedObject(admin, "/apis/apps/v1" + in + "deployments", name + "-sibling");
    AtomicInteger started = new AtomicInteger();
    this.pods =
        new SimulatedPods(
            workload,
            config,
            history.onDelete(),
            () ->
                new TrackedObject(
                    admin, "/api/v1" + in + "pods", name + "-" + started.incrementAndGet()));
  }

  /** The primary's CRD, in which the conditions are either a keyed list or an atomic one. */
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

  List<TrackedObject> all() {
    return List.of(primary, config, workload, spare);
  }

  /**
   * The operator's field manager. Each history has its own, since rolls are counted in the whole
   * cluster.
   */
  String manager() {
    return "operator-" + name;
  }

  /** Creates or deletes a second workload of the operator that is in the middle of a roll. */
  void setSiblingRolling(boolean rolling) {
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

  /** Deletes all objects and pods of this history. */
  void end() {
    all().forEach(TrackedObject::refresh);
    all().forEach(TrackedObject::delete);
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
   * Like real workloads, it may set an empty value that the server drops, and it leaves out a
   * port's protocol, which is part of that list's key.
   *
   * @param order shuffles the env list, if the operator ignores its order
   */
  HasMetadata newWorkload(WantedState wanted, Random order) {
    List<String> env = new ArrayList<>();
    env.add("{name: LEVEL, value: info}");
    env.add("{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}");
    if (history.setsEmptyValue()) {
      env.add("{name: EMPTY, value: ''}");
    }
    if (history.has(Option.IGNORE_ORDER)) {
      Collections.shuffle(env, order);
    }
    String tolerations =
        "tolerations: [{key: %s, value: %s}]".formatted(StoredTemplate.OURS, wanted.toleration);
    String strategy = wanted.strategy.isEmpty() ? "" : "strategy: {type: " + wanted.strategy + "}";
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
                wanted.replicas,
                wanted.image,
                env,
                name,
                history.has(Option.SHARE_LIST) ? tolerations : "",
                history.onDelete() ? "updateStrategy: {type: OnDelete}" : strategy));
  }

  boolean isOnDelete() {
    return history.onDelete();
  }

  StoredTemplate template() {
    return new StoredTemplate(workload.get("spec", "template"));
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

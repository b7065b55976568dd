package dev.hygiene.test;

import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.function.Consumer;

/** Manifests of children, and an operator that does just one thing with them. */
final class Specimens {
  static final String CLAIM =
      "--- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}";

  private Specimens() {}

  static String configMap(String name) {
    return "--- {apiVersion: v1, kind: ConfigMap, metadata: {name: %s}}".formatted(name);
  }

  /** A workload with two pods, which read this ConfigMap. */
  static String workload(String kind, String name, String config) {
    return """
        apiVersion: apps/v1
        kind: %s
        metadata: {name: %s}
        spec:
          %s
          selector: {matchLabels: {app: a}}
          template:
            metadata: {labels: {app: a}}
            spec: {containers: [{name: main, image: a, envFrom: [{configMapRef: {name: %s}}]}]}
        """
        .formatted(kind, name, kind.equals("DaemonSet") ? "" : "replicas: 2", config);
  }

  static String job(String name) {
    return "--- {apiVersion: batch/v1, kind: Job, metadata: {name: %s}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: a}]}}}}"
        .formatted(name);
  }

  static void apply(KubernetesClient client, String... manifests) {
    for (String manifest : manifests) {
      client.resource(manifest).forceConflicts().serverSideApply();
    }
  }

  static void delete(KubernetesClient client, String... manifests) {
    for (String manifest : manifests) {
      client.resource(manifest).delete();
    }
  }

  /** An operator that acts when it starts, and then rests. */
  static Scenario.Operator once(Consumer<KubernetesClient> action) {
    return (client, namespace) -> {
      action.accept(client);
      return () -> {};
    };
  }
}

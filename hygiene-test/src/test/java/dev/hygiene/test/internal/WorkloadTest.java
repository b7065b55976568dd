package dev.hygiene.test.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          containers: [{envFrom: [{secretRef: {name: x}}]}]                                          | Secret/x    | a b
          containers: [{env: [{valueFrom: {configMapKeyRef: {name: x, key: a}}}]}]                   | ConfigMap/x | a
          containers: [], initContainers: [{env: [{valueFrom: {secretKeyRef: {name: x, key: b}}}]}]  | Secret/x    | b
          containers: [], volumes: [{secret: {secretName: x, items: [{key: b, path: c}]}}]           | Secret/x    | b
          containers: [], volumes: [{projected: {sources: [{configMap: {name: x}}]}}]                | ConfigMap/x | a b
          containers: [{volumeMounts: [{name: v, subPath: ./a}]}], volumes: [{name: v, configMap: {name: x}}]      | ConfigMap/x | a
          containers: [{volumeMounts: [{name: v, subPath: ..data}]}], volumes: [{name: v, configMap: {name: x}}]   | ConfigMap/x | a b
          containers: [{volumeMounts: [{name: v, subPath: d}]}], volumes: [{name: v, configMap: {name: x, items: [{key: a, path: dd}, {key: b, path: d/b}]}}] | ConfigMap/x | b
          containers: [{future: {newSecretKeyRef: {name: x, key: a}}}]                               | Secret/x    | a
          containers: [], imagePullSecrets: [{name: x}]                                              | Secret/x    | ''
          containers: [], volumes: [{csi: {nodePublishSecretRef: {name: x}, volumeAttributes: {secretName: z}}}]   | Secret/x | ''
          containers: [], volumes: [{azureFile: {secretName: x}}]                                    | Secret/x    | ''
          containers: [], volumes: [{persistentVolumeClaim: {claimName: x}}]                         | PersistentVolumeClaim/x | ''
          containers: [], serviceAccountName: x, nodeSelector: {secret: z}                           | ServiceAccount/x | ''
          """)
  void findsWhatPodsNameAndWhichKeysTheySee(String pod, String object, String keys) {
    Workload workload = of("Deployment", "template: {spec: {" + pod + "}}").orElseThrow();

    assertThat(workload.references()).map(Workload.Reference::label).containsExactly(object);
    assertThat(
            String.join(
                " ", Stream.of("a", "b").filter(key -> workload.reads(object, key)).toList()))
        .isEqualTo(keys);
  }

  @Test
  void aPodTemplateIsFoundAnywhereInTheSpec() {
    String template = "{spec: {containers: []}}";

    assertThat(of("Cluster", "nodes: {podTemplate: " + template + "}").map(Workload::isRunning))
        .contains(true);
    assertThat(of("Deployment", "replicas: 0, template: " + template).map(Workload::isRunning))
        .contains(false);
    assertThat(
            of("CronJob", "jobTemplate: {spec: {template: " + template + "}}")
                .map(Workload::isRunning))
        .contains(false);
    assertThat(of("Monitor", "containers: []")).isEmpty();
  }

  private static Optional<Workload> of(String kind, String spec) {
    String manifest = "{apiVersion: a.b/v1, kind: %s, metadata: {name: a}, spec: {%s}}";
    return Workload.of(Manifests.parse(manifest.formatted(kind, spec)).get(0));
  }
}

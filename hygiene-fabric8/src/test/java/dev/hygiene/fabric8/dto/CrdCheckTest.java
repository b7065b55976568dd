package dev.hygiene.fabric8.dto;

import static dev.hygiene.fabric8.dto.CrdCheck.Kind.NOT_PERMITTED;
import static dev.hygiene.fabric8.dto.CrdCheck.Kind.NOT_SERVED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.fabric8.dto.Models.Mode;
import dev.hygiene.fabric8.dto.Models.Storage;
import dev.hygiene.test.ControlPlane;
import io.fabric8.generator.annotation.Default;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CrdCheckTest {
  private static final String CRD =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: tunnels.check.test}
      spec:
        group: check.test
        scope: Namespaced
        names: {kind: Tunnel, plural: tunnels}
        versions:
          - name: v1
            served: true
            storage: true
            subresources: {status: {}}
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec:
                    type: object
                    required: []
                    properties:
                      port: {type: integer, default: 80}
                      verify: {type: boolean, default: false}
                      host: {type: string}
                      mode: {type: string, enum: [FAST, safe]}
                      cpu: {x-kubernetes-int-or-string: true, default: 1000m}
                      labels: {type: object, additionalProperties: {type: string}}
                      config: {type: object, x-kubernetes-preserve-unknown-fields: true}
                      storage:
                        type: array
                        items:
                          type: object
                          properties:
                            type: {type: string}
                            id: {type: number}
                            size: {type: string}
                            deleteClaim: {type: boolean}
                            volumes: {x-kubernetes-preserve-unknown-fields: true}
                  status:
                    type: object
                    properties: {clusterId: {type: string}}
      """;

  record Spec(
      @Default("80") Integer port,
      boolean verify,
      @CodeDefault("localhost") String host,
      Mode mode,
      @Default("1") Quantity cpu,
      Map<String, String> labels,
      Map<String, Object> config,
      List<Storage> storage) {}

  record State(String clusterId) {}

  @Group("check.test")
  @Version("v1")
  static class Tunnel extends CustomResource<Spec, State> implements Namespaced {}

  @Group("check.test")
  @Version("v1")
  static class Absent extends CustomResource<Spec, Void> {}

  private final ControlPlane plane = ControlPlane.shared();
  private final KubernetesClient client = plane.client();

  private static CustomResourceDefinition crd(String text) {
    return new KubernetesSerialization().unmarshal(text, CustomResourceDefinition.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          deleteClaim:                         | other:             | UNDECLARED .spec.storage[*].deleteClaim
          type: {type: string}                 | ''                 | UNDECLARED .spec.storage[*].type
          additionalProperties: {type: string} | ''                 | UNDECLARED .spec.labels
          Properties: {type: string}           | Properties: {type: integer} | REFUSED .spec.labels[*]
          host: {type: string}                 | host: {type: object} | REFUSED .spec.host
          [FAST, safe]                         | [FAST]             | REFUSED .spec.mode
          required: []                         | required: [newer]  | REFUSED .spec.newer
          required: []                         | required: [host]   | REFUSED .spec.host
          default: 80                          | default: 443       | DEFAULT_DIFFERS .spec.port
          default: 80                          | ''                 | DEFAULT_DIFFERS .spec.port
          default: false                       | default: true      | DEFAULT_DIFFERS .spec.verify
          subresources: {status: {}}           | ''                 | NOT_SERVED .status
          name: v1                             | name: v2           | NOT_SERVED
          scope: Namespaced                    | scope: Cluster     | NOT_SERVED
          """)
  void reportsTheKindAndPathOfEachDifference(String before, String after, String expected) {
    assertThat(CrdCheck.of(crd(CRD.replace(before, after)), Tunnel.class).problems())
        .map(
            problem ->
                problem.kind()
                    + (problem.path().equals(FieldPath.of()) ? "" : " " + problem.path()))
        .containsExactly(expected);
  }

  @Test
  void predictsWhatTheServerDropsUntilTheCrdIsUpdated() {
    Tunnel tunnel = new Tunnel();
    tunnel.setMetadata(
        new ObjectMetaBuilder().withName("a").withNamespace(plane.newNamespace()).build());

    plane.installCrd(crd(CRD.replace("clusterId", "other")));
    client.resource(tunnel).create();
    tunnel.setStatus(new State("id"));
    assertThat(client.resource(tunnel).updateStatus().getStatus().clusterId()).isNull();
    assertThat(CrdCheck.of(client, Tunnel.class))
        .hasToString(
            "Tunnel check.test/v1: .status.clusterId is not in the installed CRD, so the server cannot store it. Apply the CRDs of this operator version.");

    plane.installCrd(crd(CRD));
    assertThat(client.resource(tunnel).updateStatus().getStatus().clusterId()).isEqualTo("id");
    CrdCheck check = CrdCheck.of(client, Tunnel.class);
    if (!check.isEmpty()) {
      throw new IllegalStateException(check.toString());
    }
  }

  @Test
  void reportsAMissingCrd() {
    assertThat(CrdCheck.of(client, Absent.class).problems())
        .map(CrdCheck.Problem::kind)
        .containsExactly(NOT_SERVED);
  }

  @Test
  void reportsThatTheClientMayNotReadCrds() {
    try (var restricted =
        new KubernetesClientBuilder()
            .withConfig(plane.configFor(plane.newNamespace(), "operator"))
            .build()) {
      CrdCheck check = CrdCheck.of(restricted, Tunnel.class);

      assertThat(check.problems()).map(CrdCheck.Problem::kind).containsExactly(NOT_PERMITTED);
      assertThat(check.toString()).contains("may not read the CRD tunnels.check.test");
    }
  }
}

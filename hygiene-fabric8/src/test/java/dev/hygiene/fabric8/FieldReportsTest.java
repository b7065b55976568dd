package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Bugs that operator authors have reported in other libraries, each reduced to its smallest input.
 */
class FieldReportsTest extends OnRealServer {
  private static String deployment(String container) {
    return typed("apps/v1", "Deployment", Fixtures.workload("", container));
  }

  private static String typed(String apiVersion, String kind, String yaml) {
    return "{apiVersion: %s, kind: %s, %s".formatted(apiVersion, kind, yaml.substring(1));
  }

  static Stream<String> normalised() {
    return Stream.of(
        deployment("env: [{name: A, value: ''}]"),
        deployment("readinessProbe: {tcpSocket: {port: 80}, initialDelaySeconds: 0}"),
        deployment("env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]"),
        typed(
            "apps/v1",
            "StatefulSet",
            Fixtures.workload(
                "serviceName: web, volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}],",
                "")),
        typed("v1", "Secret", "{metadata: {name: s}, stringData: {foo: bar}}"),
        typed(
            "rbac.authorization.k8s.io/v1",
            "ClusterRoleBinding",
            "{metadata: {name: no-subjects}, subjects: [], roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}}"));
  }

  @ParameterizedTest
  @MethodSource("normalised")
  void valuesThatTheServerNormalisesAreNotDrift(String yaml) {
    var generic = a.generic(yaml);
    var live = hygiene.apply(generic).resource();
    HasMetadata model = Fixtures.YAML.unmarshal(Fixtures.YAML.asJson(generic));

    assertThat(restarted().drift(generic, live).changes()).isEmpty();
    var typed = hygiene.apply(model).resource();
    assertThat(restarted().drift(model, typed).changes()).isEmpty();
  }

  @Test
  void aQuantityIsComparedByValueEvenWhenAnotherWriterAddsOneBesideIt() {
    var desired = a.deployment("resources: {requests: {cpu: 1000m}}");
    hygiene.apply(desired);
    var live =
        patchAs(
            "autopilot",
            desired,
            "spec: {template: {spec: {containers: [{name: app, resources: {requests: {ephemeral-storage: 1Gi}}}]}}}");

    assertThat(restarted().drift(desired, live).changes()).isEmpty();
  }

  @Test
  void aChangeBetweenFractionsOfACpuIsDrift() {
    var live = hygiene.apply(a.deployment("resources: {requests: {cpu: 100m}}")).resource();

    assertThat(
            restarted().drift(a.deployment("resources: {requests: {cpu: 200m}}"), live).changes())
        .hasSize(1);
  }

  @Test
  void zeroReplicasIsAppliedAndNotTreatedAsUnset() {
    hygiene.apply(a.deployment());

    assertThat(
            restarted()
                .apply(Fixtures.scaled(a.deployment(), 0))
                .resource()
                .getSpec()
                .getReplicas())
        .isZero();
  }

  @Test
  void aContainerDroppedFromDesiredIsRemoved() {
    hygiene.apply(a.deployment("}, {name: proxy, image: 'proxy:1'"));

    var result = restarted().apply(a.deployment());

    assertThat(paths(result.changes()))
        .containsExactly(".spec.template.spec.containers[name=proxy]");
    assertThat(result.resource().getSpec().getTemplate().getSpec().getContainers()).hasSize(1);
  }

  @Test
  void aListThatDesiredNeverSetKeepsOtherWritersItems() {
    var desired =
        a.of(ServiceAccount.class, "{metadata: {name: app}, automountServiceAccountToken: false}");
    hygiene.apply(desired);
    var live =
        patchAs(
            "openshift",
            desired,
            "{metadata: {annotations: {openshift.io/internal-registry-pull-secret-ref: x}}, imagePullSecrets: [{name: x}]}");
    assertThat(sentBy(() -> restarted().apply(desired, live))).isEmpty();

    desired.setAutomountServiceAccountToken(true);
    var after = hygiene.apply(desired, live).resource();

    assertThat(after.getImagePullSecrets()).hasSize(1);
    assertThat(after.getMetadata().getAnnotations()).hasSize(1);
  }
}

package dev.hygiene.test.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.internal.Manifests;
import dev.hygiene.test.internal.Rest;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import org.junit.jupiter.api.Test;

class RolesTest {
  private static final String ROLE =
      "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: reader}, rules: [{apiGroups: [''], resources: [configmaps], verbs: [list]}]}";
  private static final String BINDING =
      "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: %1$s}, roleRef: {kind: Role, name: reader}, subjects: [{kind: ServiceAccount, name: %1$s}]}";

  @Test
  void rolesWithoutABindingAreBoundToANewAccount() {
    ControlPlane plane = ControlPlane.shared();
    String namespace = plane.newNamespace();
    Roles roles = new Roles(Manifests.parse(ROLE), namespace);

    roles.install(new Rest(plane.client()));

    var config = plane.configFor(roles.account().namespace(), roles.account().name());
    try (var client = new KubernetesClientBuilder().withConfig(config).build()) {
      assertThat(client.configMaps().list().getItems()).isEmpty();
      assertThatThrownBy(() -> client.secrets().list()).hasMessageContaining("forbidden");
    }
  }

  @Test
  void amongSeveralAccountsTheOperatorsDeploymentDecides() {
    String deployment =
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {template: {spec: {serviceAccountName: two, containers: []}}}}";

    assertThat(
            roles(ROLE, BINDING.formatted("one"), BINDING.formatted("two"), deployment).account())
        .hasToString("default/two");
    assertThatThrownBy(() -> roles(ROLE, BINDING.formatted("one"), BINDING.formatted("two")))
        .hasMessageContaining("several service accounts: [default/one, default/two]");
  }

  @Test
  void aBindingToAMissingRoleIsRefused() {
    assertThatThrownBy(() -> roles(BINDING.formatted("one")))
        .hasMessageContaining("RoleBinding/one: .roleRef names Role/reader");
  }

  private static Roles roles(String... manifests) {
    return new Roles(Manifests.parse(String.join("\n---\n", manifests)), "default");
  }
}

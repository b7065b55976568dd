package dev.hygiene.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import org.junit.jupiter.api.Test;

/** Runs the README's example. A project outside the reactor does so too, on the installed jars. */
class ReadmeTest {
  private final ControlPlane plane = ControlPlane.shared();
  private final String namespace = plane.newNamespace();

  @Test
  void onlyARealEditWritesAndRolls() {
    RequestLog log = new RequestLog();
    try (KubernetesClient client = plane.newClient(log)) {
      Web web = new Web(client);
      web.reconcile(owner("commit-1"), "hello");
      log.clear();

      assertThat(web.reconcile(owner("commit-2"), "hello")).hasToString("no restart");
      assertThat(log.writes()).isEmpty();

      assertThat(web.reconcile(owner("commit-3"), "goodbye"))
          .hasToString("restart: ConfigMap web changed");
      Deployment rolled = client.apps().deployments().inNamespace(namespace).withName("web").get();
      assertThat(rolled.getSpec().getTemplate().getMetadata().getLabels())
          .containsOnlyKeys("app", "team");
    }
  }

  /** Stands in for the user's custom resource. */
  private ConfigMap owner(String commit) {
    ConfigMap owner =
        new ConfigMapBuilder()
            .withNewMetadata()
            .withNamespace(namespace)
            .withName("shop")
            .addToLabels("team", "a")
            .addToLabels("kustomize.toolkit.fluxcd.io/checksum", commit)
            .endMetadata()
            .build();
    return plane.client().resource(owner).serverSideApply();
  }
}

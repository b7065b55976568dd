package dev.hygiene.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * The README's example. A project outside the reactor runs this file too, on the installed jars.
 */
class ReadmeTest {
  private final ControlPlane plane = ControlPlane.shared();
  private final String namespace = plane.newNamespace();

  private ApplyResult<Deployment> reconcile(KubernetesClient client, ConfigMap owner) {
    Hygiene hygiene = Hygiene.create(client, "my-operator"); // once, at start-up

    // In each reconcile. The owner's labels reach the pods; those of Flux and Argo CD do not.
    var labels = hygiene.filter().inheritLabels(owner.getMetadata().getLabels());
    Deployment deployment = deployment(labels); // its pods read the ConfigMap

    var result = hygiene.applyChildren(owner, List.of(deployment, config(owner), service()));

    // "no restart", or "restart: ConfigMap web changed"
    System.out.println(result.of(deployment).restart());
    return result.of(deployment);
  }

  @Test
  void onlyARealEditWritesAndRolls() {
    RequestLog log = new RequestLog();
    try (KubernetesClient client = plane.newClient(log)) {
      reconcile(client, owner("commit-1", "fast"));
      log.clear();

      assertThat(reconcile(client, owner("commit-2", "fast")).restart()).hasToString("no restart");
      assertThat(log.writes()).isEmpty();

      var rolled = reconcile(client, owner("commit-3", "slow"));
      assertThat(rolled.restart()).hasToString("restart: ConfigMap web changed");
      assertThat(rolled.resource().getSpec().getTemplate().getMetadata().getLabels())
          .containsOnlyKeys("app", "team");
    }
  }

  /** Stands in for the user's custom resource. */
  private ConfigMap owner(String commit, String mode) {
    ConfigMap owner =
        new ConfigMapBuilder()
            .withNewMetadata()
            .withNamespace(namespace)
            .withName("shop")
            .addToLabels("team", "a")
            .addToLabels("kustomize.toolkit.fluxcd.io/checksum", commit)
            .endMetadata()
            .addToData("mode", mode)
            .build();
    return plane.client().resource(owner).serverSideApply();
  }

  private static ConfigMap config(ConfigMap owner) {
    return new ConfigMapBuilder()
        .withNewMetadata()
        .withName("web")
        .endMetadata()
        .withData(owner.getData())
        .build();
  }

  private static Service service() {
    return new ServiceBuilder()
        .withNewMetadata()
        .withName("web")
        .endMetadata()
        .withNewSpec()
        .addToSelector("app", "web")
        .addNewPort()
        .withPort(80)
        .endPort()
        .endSpec()
        .build();
  }

  static Deployment deployment(Map<String, String> labels) {
    return new DeploymentBuilder()
        .withNewMetadata()
        .withName("web")
        .endMetadata()
        .withNewSpec()
        .withNewSelector()
        .addToMatchLabels("app", "web")
        .endSelector()
        .withNewTemplate()
        .withNewMetadata()
        .withLabels(labels)
        .addToLabels("app", "web")
        .endMetadata()
        .withNewSpec()
        .addNewContainer()
        .withName("app")
        .withImage("app:1")
        .addNewEnvFrom()
        .withNewConfigMapRef("web", false)
        .endEnvFrom()
        .endContainer()
        .endSpec()
        .endTemplate()
        .endSpec()
        .build();
  }
}

package dev.hygiene.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.RestartHash;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * The README's example. A project outside the reactor runs this file too, on the installed jars.
 */
class ReadmeTest {
  private final ControlPlane plane = ControlPlane.shared();
  private final String namespace = plane.newNamespace();

  private ApplyResult<Deployment> reconcile(KubernetesClient client, ConfigMap resource) {
    Hygiene hygiene = Hygiene.create(client, "my-operator"); // once, at start-up

    // In each reconcile. The user's labels reach the pods; those of Flux and Argo CD do not.
    var labels = MetadataFilter.gitOps().inheritLabels(resource.getMetadata().getLabels());
    ConfigMap config = config(resource);
    RestartHash hash = RestartHash.builder().add("config", config).build();

    hygiene.apply(config); // writes only if something drifted
    var result = hygiene.apply(deployment(labels), cachedDeployment(), hash);
    System.out.println(result.restart()); // "no restart", or "restart: ConfigMap web changed"
    return result;
  }

  @Test
  void onlyARealEditWritesAndRolls() {
    RequestLog log = new RequestLog();
    try (KubernetesClient client = plane.newClient(log)) {
      reconcile(client, resource("commit-1", "fast"));
      log.clear();

      assertThat(reconcile(client, resource("commit-2", "fast")).restart())
          .hasToString("no restart");
      assertThat(log.writes()).isEmpty();

      var rolled = reconcile(client, resource("commit-3", "slow"));
      assertThat(rolled.restart()).hasToString("restart: ConfigMap web changed");
      assertThat(rolled.resource().getSpec().getTemplate().getMetadata().getLabels())
          .containsOnlyKeys("app", "team");
    }
  }

  /** Stands in for the user's custom resource. */
  private static ConfigMap resource(String commit, String mode) {
    return new ConfigMapBuilder()
        .withNewMetadata()
        .addToLabels("team", "a")
        .addToLabels("kustomize.toolkit.fluxcd.io/checksum", commit)
        .endMetadata()
        .addToData("mode", mode)
        .build();
  }

  private ConfigMap config(ConfigMap resource) {
    return new ConfigMapBuilder()
        .withNewMetadata()
        .withNamespace(namespace)
        .withName("web")
        .endMetadata()
        .withData(resource.getData())
        .build();
  }

  private Deployment deployment(Map<String, String> labels) {
    return new DeploymentBuilder()
        .withNewMetadata()
        .withNamespace(namespace)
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
        .endContainer()
        .endSpec()
        .endTemplate()
        .endSpec()
        .build();
  }

  private Deployment cachedDeployment() {
    return plane.client().apps().deployments().inNamespace(namespace).withName("web").get();
  }
}

package dev.hygiene.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.fabric8.ChildrenResult;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** The examples of docs/children.md. */
class ChildrenExamplesTest {
  private final KubernetesClient client = ControlPlane.shared().client();
  private final String namespace = ControlPlane.shared().newNamespace();
  private final ConfigMap owner =
      client.configMaps().inNamespace(namespace).resource(config("shop", "a")).create();

  private static ConfigMap config(String name, String level) {
    return new ConfigMapBuilder()
        .withNewMetadata()
        .withName(name)
        .endMetadata()
        .addToData("log.level", level)
        .build();
  }

  private ChildrenResult reconcile(String level, String licence) {
    Hygiene hygiene =
        Hygiene.builder(client, "my-operator").recreateIfImmutable(Job.class::isInstance).build();
    List<HasMetadata> children = List.of(deployment(), config("web", level));
    return hygiene.applyChildren(
        owner,
        children,
        (workload, hash) -> hash.leaveOut("ConfigMap/web", "log.*").add("licence", licence));
  }

  @Test
  void theAuthorHasASayInTheHash() {
    reconcile("info", "one");

    assertThat(reconcile("debug", "one").applied().get(0).restart().shouldRestart()).isFalse();
    assertThat(reconcile("debug", "two").applied().get(0).restart().shouldRestart()).isTrue();
  }

  @Test
  void informersWakeTheOwner() throws InterruptedException {
    BlockingQueue<String> queue = new LinkedBlockingQueue<>();

    var configMaps = client.configMaps().inNamespace(namespace).inform();
    var secrets = client.secrets().inNamespace(namespace).inform();
    Hygiene hygiene =
        Hygiene.builder(client, "my-operator").cache(configMaps).cache(secrets).build();
    configMaps.addEventHandler(hygiene.waking(name -> queue.add(name.key())));
    secrets.addEventHandler(hygiene.waking(name -> queue.add(name.key())));

    try (configMaps;
        secrets) {
      client
          .resource(
              hygiene
                  .applyChildren(owner, List.of(config("web", "info")))
                  .applied()
                  .get(0)
                  .resource())
          .delete();

      assertThat(queue.poll(1, TimeUnit.MINUTES)).isEqualTo(namespace + "/shop");
    }
  }

  private static Deployment deployment() {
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

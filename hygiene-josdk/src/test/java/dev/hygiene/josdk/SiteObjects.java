package dev.hygiene.josdk;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import java.util.Map;

/** Builds the desired children of a {@link Site}. */
final class SiteObjects {
  private SiteObjects() {}

  static ObjectMeta named(Site site, String name) {
    return new ObjectMetaBuilder()
        .withNamespace(site.getMetadata().getNamespace())
        .withName(name)
        .build();
  }

  static ConfigMap pages(Site site) {
    return new ConfigMapBuilder()
        .withMetadata(named(site, "pages"))
        .withData(site.getSpec().pages)
        .build();
  }

  static Deployment server(Site site, Map<String, String> labels) {
    return new DeploymentBuilder()
        .withMetadata(named(site, "server"))
        .withNewSpec()
        .withReplicas(site.getSpec().replicas)
        .withNewSelector()
        .addToMatchLabels("app", "server")
        .endSelector()
        .withNewTemplate()
        .withNewMetadata()
        .addToLabels(labels)
        .addToLabels("app", "server")
        .endMetadata()
        .withNewSpec()
        .addNewContainer()
        .withName("server")
        .withImage("example.com/server:1")
        .addNewEnvFrom()
        .withNewConfigMapRef("pages", false)
        .endEnvFrom()
        .endContainer()
        .endSpec()
        .endTemplate()
        .endSpec()
        .build();
  }
}

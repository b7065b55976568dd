package dev.hygiene.manual;

import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.Hygiene;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvFromSourceBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.apps.DeploymentSpecBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;

final class Web {
  private final Hygiene hygiene;

  Web(KubernetesClient client) {
    hygiene = Hygiene.create(client, "my-operator");
  }

  /** Call it in each reconcile. The owner is your custom resource. */
  RestartDecision reconcile(HasMetadata owner, String greeting) {
    var selector = Map.of("app", "web");
    // The user's labels reach the pods; those of Flux and Argo CD do not.
    var labels = hygiene.filter().inheritLabels(owner.getMetadata().getLabels(), selector);
    var metadata = new ObjectMetaBuilder().withName("web").withLabels(labels).build();
    var config = new ConfigMapBuilder().withMetadata(metadata).addToData("HELLO", greeting).build();
    var env = new EnvFromSourceBuilder().withNewConfigMapRef("web", false).build();
    var app = new ContainerBuilder().withName("app").withImage("nginx").withEnvFrom(env).build();
    var pods = new PodTemplateSpec(metadata, new PodSpecBuilder().withContainers(app).build());
    var spec = new DeploymentSpecBuilder().withSelector(new LabelSelector(null, selector));
    var deployment = new DeploymentBuilder().withMetadata(metadata).build();
    deployment.setSpec(spec.withTemplate(pods).build());

    var result = hygiene.applyChildren(owner, List.of(deployment, config));

    // Prints as "no restart", or as "restart: ConfigMap web changed".
    return result.of(deployment).restart();
  }
}

package dev.hygiene.samples.tunnel;

import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.dto.Defaults;
import dev.hygiene.samples.tunnel.api.Tunnel;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Renders the objects that a tunnel needs. */
public final class Connector {
  static final Map<String, String> MANAGED =
      Map.of("app.kubernetes.io/managed-by", TunnelOperator.NAME);

  private Connector() {}

  static ConfigMap configMap(Tunnel tunnel, List<Claim> claims) {
    List<Rule> rules = claims.stream().flatMap(claim -> claim.rules().stream()).toList();
    return new ConfigMapBuilder()
        .withMetadata(metadata(tunnel))
        .addToData(Ingress.FILE, Ingress.write(rules))
        .build();
  }

  /** The tunnel's connector, which reads the ConfigMap when it starts. */
  public static Deployment deployment(Tunnel tunnel) {
    Tunnel.Spec spec = Defaults.fill(tunnel.getSpec());
    Container connector =
        new ContainerBuilder()
            .withName("connector")
            .withImage(spec.image())
            .withArgs("--config", "/etc/tunnel/" + Ingress.FILE)
            .addNewVolumeMount()
            .withName("config")
            .withMountPath("/etc/tunnel")
            .endVolumeMount()
            .build();
    PodTemplateSpec template =
        new PodTemplateSpecBuilder()
            .withNewMetadata()
            .withLabels(labels(tunnel))
            .endMetadata()
            .withNewSpec()
            .withContainers(connector)
            .addNewVolume()
            .withName("config")
            .withNewConfigMap()
            .withName(tunnel.getMetadata().getName())
            .endConfigMap()
            .endVolume()
            .endSpec()
            .build();
    return new DeploymentBuilder()
        .withMetadata(metadata(tunnel))
        .withNewSpec()
        .withReplicas(spec.replicas())
        .withNewSelector()
        .withMatchLabels(selector(tunnel))
        .endSelector()
        .withTemplate(template)
        .endSpec()
        .build();
  }

  private static ObjectMeta metadata(Tunnel tunnel) {
    return new ObjectMetaBuilder()
        .withName(tunnel.getMetadata().getName())
        .withLabels(labels(tunnel))
        .build();
  }

  private static Map<String, String> labels(Tunnel tunnel) {
    return MetadataFilter.gitOps()
        .inheritLabels(tunnel.getMetadata().getLabels(), selector(tunnel));
  }

  private static Map<String, String> selector(Tunnel tunnel) {
    Map<String, String> selector = new TreeMap<>(MANAGED);
    selector.put("tunnels.hygiene.dev/tunnel", tunnel.getMetadata().getName());
    return selector;
  }
}

package dev.hygiene.benchmarks;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The size of the application whose objects {@link Passes} reconciles. */
enum AppSize {
  /** Four children: a ConfigMap of 400 bytes, a Secret, and a Deployment with its Service. */
  SMALL(0, 1, 6, 400, 3),
  /**
   * Twelve children: a ConfigMap of 32 kB, a Secret, and a StatefulSet and four Deployments, each
   * with its Service.
   */
  LARGE(1, 4, 30, 32_000, 200);

  static final String CONFIG_MAP = "config";
  static final String SECRET = "login";

  private final int statefulSets;
  private final int deployments;
  private final int envVars;
  private final int configBytes;

  /** The length of the list in a status or a DTO of this size. */
  final int listItems;

  AppSize(int statefulSets, int deployments, int envVars, int configBytes, int listItems) {
    this.statefulSets = statefulSets;
    this.deployments = deployments;
    this.envVars = envVars;
    this.configBytes = configBytes;
    this.listItems = listItems;
  }

  /** Builds new objects: the ConfigMap, the Secret, and then the workloads, which read both. */
  List<HasMetadata> children(String namespace) {
    ConfigMap config = Manifests.configMap(namespace, CONFIG_MAP);
    config.setData(Manifests.files("key=value\n".repeat(configBytes / 40)));
    List<HasMetadata> children =
        new ArrayList<>(List.of(config, Manifests.secret(namespace, SECRET)));
    for (int i = 0; i < statefulSets; i++) {
      children.add(Manifests.service(namespace, "database-" + i));
      children.add(Manifests.statefulSet(namespace, "database-" + i, envVars));
    }
    for (int i = 0; i < deployments; i++) {
      children.add(Manifests.service(namespace, "web-" + i));
      children.add(Manifests.deployment(namespace, "web-" + i, envVars));
    }
    for (HasMetadata child : children) {
      PodTemplateSpec template = podTemplate(child);
      if (template != null) {
        template.setSpec(withConfigAndSecret(template.getSpec()));
      }
    }
    return children;
  }

  /** Returns null if the child is not a workload. */
  static @Nullable PodTemplateSpec podTemplate(HasMetadata child) {
    if (child instanceof StatefulSet statefulSet) {
      return statefulSet.getSpec().getTemplate();
    }
    return child instanceof Deployment deployment ? deployment.getSpec().getTemplate() : null;
  }

  static boolean isWorkload(HasMetadata child) {
    return podTemplate(child) != null;
  }

  private static PodSpec withConfigAndSecret(PodSpec pod) {
    return new PodSpecBuilder(pod)
        .addNewVolume()
        .withName("config")
        .withNewConfigMap()
        .withName(CONFIG_MAP)
        .endConfigMap()
        .endVolume()
        .editFirstContainer()
        .addNewVolumeMount()
        .withName("config")
        .withMountPath("/etc/app")
        .endVolumeMount()
        .addNewEnvFrom()
        .withNewSecretRef()
        .withName(SECRET)
        .endSecretRef()
        .endEnvFrom()
        .endContainer()
        .build();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

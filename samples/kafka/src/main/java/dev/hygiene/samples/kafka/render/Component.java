package dev.hygiene.samples.kafka.render;

import static java.util.Objects.requireNonNull;

import dev.hygiene.samples.kafka.api.Resources;
import dev.hygiene.samples.kafka.api.Storage;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The names, labels and objects that the parts of a cluster have in common. */
record Component(Cluster cluster, String role) {

  String name() {
    return cluster.name() + "-" + role;
  }

  ObjectMeta metadata() {
    return new ObjectMetaBuilder()
        .withNamespace(cluster.namespace())
        .withName(name())
        .withLabels(labels())
        .build();
  }

  LabelSelector selector() {
    return new LabelSelectorBuilder().withMatchLabels(ownLabels()).build();
  }

  PodTemplateSpec podTemplate(Container container, List<Volume> volumes) {
    return new PodTemplateSpecBuilder()
        .withNewMetadata()
        .withLabels(labels())
        .endMetadata()
        .withNewSpec()
        .withNewSecurityContext()
        .withFsGroup(1000L)
        .endSecurityContext()
        .withContainers(container)
        .withVolumes(volumes)
        .endSpec()
        .build();
  }

  ConfigMap configMap(Map<String, String> files) {
    return new ConfigMapBuilder()
        .withNewMetadataLike(metadata())
        // Tells a check of the operator that this file changes without a rollout on purpose.
        .addToAnnotations("hygiene.dev/reloaded-keys", Settings.DYNAMIC_FILE)
        .endMetadata()
        .withData(files)
        .build();
  }

  Service headlessService(Map<String, Integer> ports) {
    return new ServiceBuilder(service(ports))
        .editSpec()
        .withClusterIP("None")
        .withPublishNotReadyAddresses(true)
        .endSpec()
        .build();
  }

  Service service(Map<String, Integer> ports) {
    var service =
        new ServiceBuilder().withMetadata(metadata()).withNewSpec().withSelector(ownLabels());
    // Sorted, because the order of a Map.of differs from one JVM to the next.
    new TreeMap<>(ports)
        .forEach((name, port) -> service.addNewPort().withName(name).withPort(port).endPort());
    return service.endSpec().build();
  }

  PodDisruptionBudget budget() {
    return new PodDisruptionBudgetBuilder()
        .withMetadata(metadata())
        .withNewSpec()
        .withMaxUnavailable(new IntOrString(1))
        .withSelector(selector())
        .endSpec()
        .build();
  }

  /**
   * Nodes that see this component's ConfigMap in /config, and their claims in {@link #dataDirs}.
   */
  StatefulSet statefulSet(int replicas, Container container, Storage storage, List<Volume> others) {
    var node =
        new ContainerBuilder(container)
            .addNewVolumeMount()
            .withName("config")
            .withMountPath("/config")
            .endVolumeMount();
    List<Volume> volumes = new ArrayList<>(others);
    volumes.add(
        new VolumeBuilder()
            .withName("config")
            .withNewConfigMap()
            .withName(name())
            .endConfigMap()
            .build());
    List<Storage.Claim> claims = claims(storage);
    claims.forEach(
        claim ->
            node.addNewVolumeMount()
                .withName(volume(claim))
                .withMountPath(dataDir(claim))
                .endVolumeMount());
    boolean delete = claims.stream().allMatch(claim -> requireNonNull(claim.deleteClaim()));
    return new StatefulSetBuilder()
        .withMetadata(metadata())
        .withNewSpec()
        .withReplicas(replicas)
        .withServiceName(name())
        .withPodManagementPolicy("Parallel")
        .withSelector(selector())
        .withTemplate(podTemplate(node.build(), volumes))
        .withVolumeClaimTemplates(claims.stream().map(Component::claimTemplate).toList())
        .withNewPersistentVolumeClaimRetentionPolicy(delete ? "Delete" : "Retain", "Retain")
        .endSpec()
        .build();
  }

  static @Nullable ResourceRequirements requirements(@Nullable Resources resources) {
    return resources == null
        ? null
        : new ResourceRequirementsBuilder()
            .withRequests(amounts(resources.requests()))
            .withLimits(amounts(resources.limits()))
            .build();
  }

  private static Map<String, Quantity> amounts(Resources.@Nullable Amounts given) {
    Map<String, Quantity> amounts = new TreeMap<>();
    if (given != null && given.cpu() != null) {
      amounts.put("cpu", given.cpu());
    }
    if (given != null && given.memory() != null) {
      amounts.put("memory", given.memory());
    }
    return amounts;
  }

  static List<String> dataDirs(Storage storage) {
    return claims(storage).stream().map(claim -> dataDir(claim) + "/data").toList();
  }

  // Claim templates are immutable, so they inherit no labels and keep one order.
  private static List<Storage.Claim> claims(Storage storage) {
    List<Storage.Claim> claims =
        storage.claims().stream().sorted(Comparator.comparing(Component::volume)).toList();
    if (claims.stream().map(Component::volume).distinct().count() < claims.size()) {
      throw new InvalidSpecException("Two volumes of a jbod have the same id. Give each its own.");
    }
    return claims;
  }

  private static PersistentVolumeClaim claimTemplate(Storage.Claim claim) {
    return new PersistentVolumeClaimBuilder()
        .withNewMetadata()
        .withName(volume(claim))
        .endMetadata()
        .withNewSpec()
        .withAccessModes("ReadWriteOnce")
        .withStorageClassName(claim.storageClass())
        .withNewResources()
        .addToRequests("storage", claim.size())
        .endResources()
        .endSpec()
        .build();
  }

  private static String volume(Storage.Claim claim) {
    return "data-" + claim.id();
  }

  private static String dataDir(Storage.Claim claim) {
    return "/var/lib/" + volume(claim);
  }

  private Map<String, String> labels() {
    Map<String, String> labels = new TreeMap<>(cluster.inheritedLabels());
    labels.putAll(ownLabels());
    return labels;
  }

  private Map<String, String> ownLabels() {
    return Map.of("kafka.hygiene.dev/cluster", cluster.name(), "kafka.hygiene.dev/component", role);
  }
}

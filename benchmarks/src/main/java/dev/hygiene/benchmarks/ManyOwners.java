package dev.hygiene.benchmarks;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.HygieneBuilder;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Checks that {@code applyChildren} scales: it counts the requests for 1,000 owners, and requires
 * that the CPU time for each child does not grow with the number of owners or children.
 */
final class ManyOwners {
  private static final int OWNERS = 1_000;
  private static final int CHILDREN = 10;
  private static final int KINDS = 3;
  private static final int WARM_UP_PASSES = 10;
  private static final int REPEATS = 7;

  private record OwnerWithChildren(HasMetadata owner, List<HasMetadata> children) {}

  private final Hygiene hygiene;
  private final KubernetesClient admin;
  private final String namespace;
  private final RequestLog log;
  private final Targets targets;

  private ManyOwners(
      Hygiene hygiene, KubernetesClient admin, String namespace, RequestLog log, Targets targets) {
    this.hygiene = hygiene;
    this.admin = admin;
    this.namespace = namespace;
    this.log = log;
    this.targets = targets;
  }

  static void run(Targets targets) {
    RequestLog log = new RequestLog();
    try (ControlPlane plane = ControlPlane.start();
        KubernetesClient client = plane.newClient(log)) {
      String namespace = plane.newNamespace();
      KubernetesClient admin = plane.client();
      try (var configMaps = admin.configMaps().inNamespace(namespace).inform();
          var secrets = admin.secrets().inNamespace(namespace).inform();
          var deployments = admin.apps().deployments().inNamespace(namespace).inform()) {
        HygieneBuilder operator =
            Hygiene.builder(client, Manifests.MANAGER)
                .cache(configMaps)
                .cache(secrets)
                .cache(deployments);
        new ManyOwners(operator.build(), admin, namespace, log, targets).measure(operator);
      }
    }
  }

  private void measure(HygieneBuilder operator) {
    System.out.printf(
        "%7s %14s %-8s %9s %8s %14s%n",
        "owners", "children each", "pass", "requests", "CPU ms", "us each child");
    List<OwnerWithChildren> owners = create("few", OWNERS / 10, CHILDREN);
    double few = steady(owners);
    owners.addAll(create("many", OWNERS - owners.size(), CHILDREN));
    double many = steady(owners);

    targets.atMost(
        "requests after a restart",
        print("restart", owners, pass(operator.build(), owners)).requests(),
        KINDS);
    double wide = steady(create("wide", 10, 20 * CHILDREN));
    targets.atMost("CPU time for each child with ten times the owners", many / few, Speed.LINEAR);
    targets.atMost(
        "CPU time for each child with twenty times the children", wide / many, Speed.LINEAR);
  }

  private List<OwnerWithChildren> create(String prefix, int count, int children) {
    List<OwnerWithChildren> owners = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String name = prefix + "-" + i;
      HasMetadata owner =
          admin
              .resource(
                  new ConfigMapBuilder()
                      .withNewMetadata()
                      .withNamespace(namespace)
                      .withName(name)
                      .endMetadata()
                      .addToData("size", "1")
                      .build())
              .create();
      owners.add(
          new OwnerWithChildren(
              owner,
              IntStream.range(0, children).mapToObj(number -> child(name, number)).toList()));
    }
    Usage first = print("first", owners, pass(hygiene, owners));
    targets.atMost(
        prefix + ": requests for each new child, less one for each owner and kind",
        (first.requests() - count - KINDS) / (double) (count * children),
        1);
    owners.replaceAll(
        each -> new OwnerWithChildren(admin.resource(each.owner()).get(), each.children()));
    return owners;
  }

  /**
   * Of every five children, two are ConfigMaps, two are Secrets, and one is a Deployment that reads
   * them.
   */
  private static HasMetadata child(String owner, int number) {
    IntFunction<String> name = offset -> owner + "-" + (number + offset);
    ObjectMeta metadata =
        new ObjectMetaBuilder().withName(name.apply(0)).addToLabels("app", owner).build();
    Map<String, String> data = Map.of("settings", "a line of settings\n".repeat(50));
    return switch (number % 5) {
      case 0, 1 -> new ConfigMapBuilder().withMetadata(metadata).withData(data).build();
      case 2, 3 -> new SecretBuilder().withMetadata(metadata).withStringData(data).build();
      default ->
          new DeploymentBuilder()
              .withMetadata(metadata)
              .withNewSpec()
              .withNewSelector()
              .addToMatchLabels("app", owner)
              .endSelector()
              .withNewTemplate()
              .withNewMetadata()
              .addToLabels("app", owner)
              .endMetadata()
              .withNewSpec()
              .addNewContainer()
              .withName("app")
              .withImage("app:1")
              .addNewEnvFrom()
              .withNewConfigMapRef(name.apply(-4), false)
              .endEnvFrom()
              .addNewEnvFrom()
              .withNewConfigMapRef(name.apply(-3), false)
              .endEnvFrom()
              .addNewEnvFrom()
              .withNewSecretRef(name.apply(-2), false)
              .endEnvFrom()
              .addNewEnvFrom()
              .withNewSecretRef(name.apply(-1), false)
              .endEnvFrom()
              .endContainer()
              .endSpec()
              .endTemplate()
              .endSpec()
              .build();
    };
  }

  /** The median CPU time for each child, in microseconds. */
  private double steady(List<OwnerWithChildren> owners) {
    int rounds = Math.max(1, OWNERS * CHILDREN / children(owners));
    long requests =
        IntStream.range(0, WARM_UP_PASSES * rounds)
            .mapToLong(unused -> pass(hygiene, owners).requests())
            .sum();
    List<Usage> passes =
        Stream.generate(() -> pass(hygiene, owners))
            .limit(REPEATS)
            .sorted(Comparator.comparingLong(Usage::cpuNanos))
            .toList();
    targets.atMost(
        "requests in steady passes over %,d owners".formatted(owners.size()),
        requests + passes.stream().mapToLong(Usage::requests).sum(),
        0);
    return print("steady", owners, passes.get(REPEATS / 2)).cpuMillis() * 1000 / children(owners);
  }

  private Usage pass(Hygiene operator, List<OwnerWithChildren> owners) {
    return Usage.of(owners, log, each -> operator.applyChildren(each.owner(), each.children()));
  }

  private static int children(List<OwnerWithChildren> owners) {
    return owners.size() * owners.get(0).children().size();
  }

  private static Usage print(String pass, List<OwnerWithChildren> owners, Usage usage) {
    System.out.printf(
        "%,7d %14d %-8s %,9d %,8.0f %,14.1f%n",
        owners.size(),
        owners.get(0).children().size(),
        pass,
        usage.requests(),
        usage.cpuMillis(),
        usage.cpuMillis() * 1000 / children(owners));
    return usage;
  }
}

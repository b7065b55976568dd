package dev.hygiene.samples.kafka.render;

import static java.util.Objects.requireNonNull;

import dev.hygiene.samples.kafka.api.KafkaSpec.ZooKeeperSpec;
import dev.hygiene.samples.kafka.api.Storage;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The children that make up the ZooKeeper ensemble. */
public final class ZooKeeper {
  private static final int CLIENT_PORT = 2181;
  private static final String START =
      "mkdir -p %1$s && expr ${HOSTNAME##*-} + 1 > %1$s/myid && { cat /config/*.properties; echo dataDir=%1$s; } > /tmp/zoo.cfg && exec /opt/kafka/bin/zookeeper-server-start.sh /tmp/zoo.cfg";

  private final Component component;
  private final ZooKeeperSpec spec;

  ZooKeeper(Cluster cluster) {
    component = new Component(cluster, "zookeeper");
    spec = cluster.spec().zookeeper();
  }

  /** The settings. The list of members is dynamic, so that scaling rolls nothing. */
  public ConfigMap configMap() {
    Map<String, String> own =
        new HashMap<>(
            Map.of(
                "reconfigEnabled",
                "true",
                "standaloneEnabled",
                "false",
                "initLimit",
                "10",
                "syncLimit",
                "5"));
    for (int i = 0; i < requireNonNull(spec.replicas()); i++) {
      own.put(
          "server." + (i + 1),
          component.name() + "-" + i + "." + component.name() + ":2888:3888;" + CLIENT_PORT);
    }
    Predicate<String> member = key -> key.startsWith("server.");
    var settings =
        new Settings(
            own,
            ".spec.zookeeper.config",
            requireNonNull(spec.config()),
            member.or("dataDir"::equals));
    return component.configMap(settings.files(member));
  }

  /** The servers. */
  public StatefulSet statefulSet() {
    if (spec.storage() instanceof Storage.Jbod) {
      throw new InvalidSpecException(
          ".spec.zookeeper.storage: ZooKeeper has one data folder. Use a persistent-claim.");
    }
    Container server =
        new ContainerBuilder()
            .withName("zookeeper")
            .withImage(spec.image())
            .withCommand("sh", "-c", START.formatted(Component.dataDirs(spec.storage()).get(0)))
            .withResources(Component.requirements(spec.resources()))
            .build();
    return component.statefulSet(
        requireNonNull(spec.replicas()), server, spec.storage(), List.of());
  }

  /** Gives each server its name, and the brokers one name for all. */
  public Service service() {
    return component.headlessService(
        Map.of("client", CLIENT_PORT, "quorum", 2888, "election", 3888));
  }

  /** Lets one server be evicted at a time. */
  public PodDisruptionBudget budget() {
    return component.budget();
  }

  String address() {
    return component.name() + ":" + CLIENT_PORT;
  }
}

package dev.hygiene.samples.kafka.render;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.hygiene.samples.kafka.api.KafkaSpec.BrokerSpec;
import dev.hygiene.samples.kafka.api.KafkaSpec.Listeners;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The children that make up the brokers. */
public final class Brokers {
  /** Settings that a running broker can take in. All others restart, so forgetting one is safe. */
  private static final Set<String> DYNAMIC =
      Set.of(
          "log.retention.bytes",
          "log.retention.ms",
          "message.max.bytes",
          "min.insync.replicas",
          "num.io.threads");

  // The data folders are here and not in the ConfigMap, so that they change with the mounts or not
  // at all.
  private static final String START =
      "cat /config/*.properties > /tmp/server.properties && exec /opt/kafka/bin/kafka-server-start.sh /tmp/server.properties --override broker.id=${HOSTNAME##*-} --override log.dirs=";

  private final Cluster cluster;
  private final Component component;
  private final BrokerSpec spec;
  private final Listeners listeners;

  Brokers(Cluster cluster) {
    this.cluster = cluster;
    component = new Component(cluster, "kafka");
    spec = cluster.spec().kafka();
    listeners = requireNonNull(spec.listeners());
  }

  /** The settings. */
  public ConfigMap configMap() {
    String host = "${env:HOSTNAME}.%s.%s.svc".formatted(component.name(), cluster.namespace());
    Map<String, String> own = new HashMap<>();
    own.put("zookeeper.connect", cluster.zooKeeper().address());
    own.put("config.providers", "env");
    own.put(
        "config.providers.env.class",
        "org.apache.kafka.common.config.provider.EnvVarConfigProvider");
    own.put("listeners", addresses(""));
    own.put("advertised.listeners", addresses(host));
    own.put("listener.security.protocol.map", "internal:SASL_PLAINTEXT,plain:PLAINTEXT,tls:SSL");
    own.put("inter.broker.listener.name", "internal");
    own.put("sasl.enabled.mechanisms", "PLAIN");
    own.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
    own.put(
        "listener.name.internal.plain.sasl.jaas.config",
        "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"admin\" password=\"${env:PASSWORD}\" user_admin=\"${env:PASSWORD}\";");
    if (listeners.tls() != null) {
      own.put("listener.name.tls.ssl.keystore.type", "PEM");
      own.put("listener.name.tls.ssl.keystore.location", "/tls/keystore.pem");
    }
    var settings =
        new Settings(
            own,
            ".spec.kafka.config",
            requireNonNull(spec.config()),
            Set.of("broker.id", "log.dirs")::contains);
    return component.configMap(settings.files(DYNAMIC::contains));
  }

  /** The brokers themselves. */
  public StatefulSet statefulSet() {
    var broker =
        new ContainerBuilder()
            .withName("kafka")
            .withImage(spec.image())
            .withCommand("sh", "-c", START + String.join(",", Component.dataDirs(spec.storage())))
            .withEnv(cluster.credentials().env())
            .withResources(Component.requirements(spec.resources()));
    List<Volume> volumes = new ArrayList<>();
    if (listeners.tls() != null) {
      broker.addNewVolumeMount().withName("tls").withMountPath("/tls").endVolumeMount();
      volumes.add(
          new VolumeBuilder()
              .withName("tls")
              .withNewSecret()
              .withSecretName(cluster.name() + "-tls")
              .endSecret()
              .build());
    }
    return component.statefulSet(
        requireNonNull(spec.replicas()), broker.build(), spec.storage(), volumes);
  }

  /** Gives each broker its name. */
  public Service service() {
    return component.headlessService(ports());
  }

  /** Where clients connect first. */
  public Service bootstrapService() {
    return new ServiceBuilder(component.service(ports()))
        .editMetadata()
        .withName(bootstrapName())
        .endMetadata()
        .build();
  }

  /** Lets one broker be evicted at a time. */
  public PodDisruptionBudget budget() {
    return component.budget();
  }

  String internalAddress() {
    return bootstrapName() + ":" + ports().get("internal");
  }

  private String bootstrapName() {
    return component.name() + "-bootstrap";
  }

  private Map<String, Integer> ports() {
    Map<String, Integer> ports = new TreeMap<>(Map.of("internal", 9091));
    if (listeners.plain() != null) {
      ports.put("plain", 9092);
    }
    if (listeners.tls() != null) {
      ports.put("tls", 9093);
    }
    return ports;
  }

  private String addresses(String host) {
    return ports().entrySet().stream()
        .map(port -> port.getKey() + "://" + host + ":" + port.getValue())
        .collect(joining(","));
  }
}

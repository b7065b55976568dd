package dev.hygiene.samples.kafka.render;

import dev.hygiene.fabric8.ChildOption;
import dev.hygiene.fabric8.Children;
import dev.hygiene.fabric8.dto.Defaults;
import dev.hygiene.samples.kafka.api.Kafka;
import dev.hygiene.samples.kafka.api.KafkaSpec;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.Map;

/**
 * A Kafka resource, ready to be rendered.
 *
 * @param spec the effective spec, with defaults filled in
 * @param inheritedLabels the labels that every child and pod gets, besides the operator's own
 */
public record Cluster(
    String namespace, String name, KafkaSpec spec, Map<String, String> inheritedLabels) {

  /** For a resource as the user wrote it. */
  public static Cluster of(Kafka kafka, Map<String, String> inheritedLabels) {
    ObjectMeta metadata = kafka.getMetadata();
    return new Cluster(
        metadata.getNamespace(),
        metadata.getName(),
        Defaults.fill(kafka.getSpec()),
        inheritedLabels);
  }

  /**
   * All that the cluster consists of. Its parts start in order, and later changes to one do not
   * wait for another.
   */
  public Children children() {
    Brokers brokers = brokers();
    ZooKeeper zooKeeper = zooKeeper();
    StatefulSet ensemble = zooKeeper.statefulSet();
    StatefulSet servers = brokers.statefulSet();
    Children children =
        Children.of(
                zooKeeper.configMap(),
                ensemble,
                zooKeeper.service(),
                zooKeeper.budget(),
                brokers.configMap(),
                brokers.service(),
                brokers.bootstrapService(),
                brokers.budget())
            .add(credentials().secret(), ChildOption.generated())
            .add(servers, ChildOption.createdAfter(ensemble));
    return spec.entityOperator() == null
        ? children
        : children.add(entityOperator().deployment(), ChildOption.createdAfter(servers));
  }

  /** The brokers. */
  public Brokers brokers() {
    return new Brokers(this);
  }

  /** The ZooKeeper ensemble. */
  public ZooKeeper zooKeeper() {
    return new ZooKeeper(this);
  }

  /** The password that the brokers and the entity operator share. */
  public Credentials credentials() {
    return new Credentials(this);
  }

  /** The entity operator. */
  public EntityOperator entityOperator() {
    return new EntityOperator(this);
  }
}

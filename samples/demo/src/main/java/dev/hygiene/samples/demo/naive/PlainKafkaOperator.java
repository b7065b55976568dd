package dev.hygiene.samples.demo.naive;

import dev.hygiene.samples.kafka.api.Kafka;
import dev.hygiene.samples.kafka.api.KafkaStatus;
import dev.hygiene.samples.kafka.render.Cluster;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.api.reconciler.dependent.DependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDKubernetesDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.workflow.Condition;
import java.util.Optional;
import java.util.function.Function;

/**
 * The Kafka sample as it would usually be written: the same children, on the Java Operator SDK with
 * all its default settings. It copies every label, and rolls pods by a hash of their ConfigMap.
 */
@ControllerConfiguration(name = "kafka-operator")
@Workflow(
    dependents = {
      @Dependent(name = "password", type = PlainKafkaOperator.Password.class),
      @Dependent(name = "zookeeper-config", type = PlainKafkaOperator.ZooKeeperConfig.class),
      @Dependent(type = PlainKafkaOperator.ZooKeeper.class, dependsOn = "zookeeper-config"),
      @Dependent(type = PlainKafkaOperator.ZooKeeperService.class),
      @Dependent(type = PlainKafkaOperator.ZooKeeperBudget.class),
      @Dependent(name = "broker-config", type = PlainKafkaOperator.BrokerConfig.class),
      @Dependent(
          type = PlainKafkaOperator.Brokers.class,
          dependsOn = {"broker-config", "password"}),
      @Dependent(type = PlainKafkaOperator.BrokerService.class),
      @Dependent(type = PlainKafkaOperator.BootstrapService.class),
      @Dependent(type = PlainKafkaOperator.BrokerBudget.class),
      @Dependent(
          type = PlainKafkaOperator.EntityOperator.class,
          dependsOn = "password",
          reconcilePrecondition = PlainKafkaOperator.HasEntityOperator.class)
    })
public final class PlainKafkaOperator implements Reconciler<Kafka> {
  private PlainKafkaOperator() {}

  /** Starts an operator of one namespace, and returns what stops it. */
  public static AutoCloseable start(KubernetesClient client, String namespace) {
    Operator operator = new Operator(settings -> settings.withKubernetesClient(client));
    operator.register(new PlainKafkaOperator(), settings -> settings.settingNamespace(namespace));
    operator.start();
    return operator::stop;
  }

  @Override
  public UpdateControl<Kafka> reconcile(Kafka kafka, Context<Kafka> context) {
    Kafka patch = new Kafka();
    patch.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(kafka.getMetadata().getNamespace())
            .withName(kafka.getMetadata().getName())
            .build());
    patch.setStatus(new KafkaStatus(kafka.getMetadata().getGeneration(), null));
    return UpdateControl.patchStatus(patch);
  }

  private static Cluster clusterOf(Kafka kafka) {
    // The fault: a GitOps tool's stamps are among these labels.
    return Cluster.of(kafka, kafka.getMetadata().getLabels());
  }

  private static StatefulSet rolledBy(ConfigMap config, StatefulSet nodes) {
    String hash = Integer.toHexString(config.getData().hashCode());
    nodes
        .getSpec()
        .getTemplate()
        .getMetadata()
        .getAnnotations()
        .put("kafka.hygiene.dev/config-hash", hash);
    return nodes;
  }

  private abstract static class Rendered<R extends HasMetadata>
      extends CRUDKubernetesDependentResource<R, Kafka> {
    private final Function<Cluster, R> render;

    Rendered(Class<R> kind, Function<Cluster, R> render) {
      super(kind);
      this.render = render;
    }

    @Override
    protected R desired(Kafka kafka, Context<Kafka> context) {
      return render.apply(clusterOf(kafka));
    }
  }

  static final class Password extends CRUDKubernetesDependentResource<Secret, Kafka> {
    @Override
    protected Secret desired(Kafka kafka, Context<Kafka> context) {
      Cluster cluster = clusterOf(kafka);
      var secrets = context.getClient().secrets().inNamespace(cluster.namespace());
      Secret secret = cluster.credentials().secret();
      Optional.ofNullable(secrets.withName(cluster.credentials().name()).get())
          .ifPresent(live -> secret.setData(live.getData()));
      return secret;
    }
  }

  static final class HasEntityOperator implements Condition<Deployment, Kafka> {
    @Override
    public boolean isMet(
        DependentResource<Deployment, Kafka> child, Kafka kafka, Context<Kafka> context) {
      return kafka.getSpec().entityOperator() != null;
    }
  }

  static final class EntityOperator extends Rendered<Deployment> {
    EntityOperator() {
      super(Deployment.class, c -> c.entityOperator().deployment());
    }
  }

  static final class Brokers extends Rendered<StatefulSet> {
    Brokers() {
      super(StatefulSet.class, c -> rolledBy(c.brokers().configMap(), c.brokers().statefulSet()));
    }
  }

  static final class BrokerConfig extends Rendered<ConfigMap> {
    BrokerConfig() {
      super(ConfigMap.class, c -> c.brokers().configMap());
    }
  }

  static final class BrokerService extends Rendered<Service> {
    BrokerService() {
      super(Service.class, c -> c.brokers().service());
    }
  }

  static final class BootstrapService extends Rendered<Service> {
    BootstrapService() {
      super(Service.class, c -> c.brokers().bootstrapService());
    }
  }

  static final class BrokerBudget extends Rendered<PodDisruptionBudget> {
    BrokerBudget() {
      super(PodDisruptionBudget.class, c -> c.brokers().budget());
    }
  }

  static final class ZooKeeper extends Rendered<StatefulSet> {
    ZooKeeper() {
      super(
          StatefulSet.class, c -> rolledBy(c.zooKeeper().configMap(), c.zooKeeper().statefulSet()));
    }
  }

  static final class ZooKeeperConfig extends Rendered<ConfigMap> {
    ZooKeeperConfig() {
      super(ConfigMap.class, c -> c.zooKeeper().configMap());
    }
  }

  static final class ZooKeeperService extends Rendered<Service> {
    ZooKeeperService() {
      super(Service.class, c -> c.zooKeeper().service());
    }
  }

  static final class ZooKeeperBudget extends Rendered<PodDisruptionBudget> {
    ZooKeeperBudget() {
      super(PodDisruptionBudget.class, c -> c.zooKeeper().budget());
    }
  }
}

package dev.hygiene.samples.kafka;

import dev.hygiene.fabric8.RestartHash;
import dev.hygiene.josdk.HygienicCrudDependentResource;
import dev.hygiene.samples.kafka.api.Kafka;
import dev.hygiene.samples.kafka.render.Cluster;
import dev.hygiene.samples.kafka.render.Credentials;
import dev.hygiene.samples.kafka.render.Settings;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.dependent.DependentResource;
import io.javaoperatorsdk.operator.processing.dependent.workflow.Condition;
import java.util.function.Function;

/** The dependent resources. The SDK wants a class for each. */
final class Children {
  private Children() {}

  /** A child that follows from the resource alone, and carries the user's own labels. */
  private abstract static class Child<R extends HasMetadata>
      extends HygienicCrudDependentResource<R, Kafka> {
    private final Function<Cluster, R> render;

    Child(Class<R> kind, Function<Cluster, R> render) {
      super(kind);
      this.render = render;
      useEventSourceWithName(kind.getSimpleName());
    }

    @Override
    protected R desired(Kafka kafka, Context<Kafka> context) {
      return render.apply(clusterOf(kafka));
    }
  }

  static final class Brokers extends Child<StatefulSet> {
    Brokers() {
      super(StatefulSet.class, cluster -> cluster.brokers().statefulSet());
    }

    @Override
    protected RestartHash restartHash(StatefulSet brokers, Kafka kafka, Context<Kafka> context) {
      Cluster cluster = clusterOf(kafka);
      return RestartHash.builder()
          .addExcept("config", cluster.brokers().configMap(), Settings.DYNAMIC_FILE)
          .add("password", input(Secret.class, cluster.credentials().name(), context))
          .pausedBy(kafka)
          .build();
    }
  }

  static final class ZooKeeper extends Child<StatefulSet> {
    ZooKeeper() {
      super(StatefulSet.class, cluster -> cluster.zooKeeper().statefulSet());
    }

    @Override
    protected RestartHash restartHash(StatefulSet servers, Kafka kafka, Context<Kafka> context) {
      return RestartHash.builder()
          .addExcept("config", clusterOf(kafka).zooKeeper().configMap(), Settings.DYNAMIC_FILE)
          .pausedBy(kafka)
          .build();
    }
  }

  static final class EntityOperator extends Child<Deployment> {
    EntityOperator() {
      super(Deployment.class, cluster -> cluster.entityOperator().deployment());
    }

    @Override
    protected RestartHash restartHash(Deployment deployment, Kafka kafka, Context<Kafka> context) {
      return RestartHash.builder()
          .add("password", input(Secret.class, clusterOf(kafka).credentials().name(), context))
          .pausedBy(kafka)
          .build();
    }
  }

  static final class HasEntityOperator implements Condition<Deployment, Kafka> {
    @Override
    public boolean isMet(
        DependentResource<Deployment, Kafka> child, Kafka kafka, Context<Kafka> context) {
      return kafka.getSpec().entityOperator() != null;
    }
  }

  static final class Password extends HygienicCrudDependentResource<Secret, Kafka> {
    Password() {
      useEventSourceWithName(Secret.class.getSimpleName());
    }

    @Override
    protected Secret desired(Kafka kafka, Context<Kafka> context) {
      Cluster cluster = clusterOf(kafka);
      Credentials credentials = cluster.credentials();
      Secret live = input(Secret.class, credentials.name(), context);
      if (live == null) {
        // A cache may lag, and only the server's word justifies a new password.
        live =
            context
                .getClient()
                .secrets()
                .inNamespace(cluster.namespace())
                .withName(credentials.name())
                .get();
      }
      return credentials.secret(live);
    }
  }

  static final class BrokerConfig extends Child<ConfigMap> {
    BrokerConfig() {
      super(ConfigMap.class, cluster -> cluster.brokers().configMap());
    }
  }

  static final class BrokerService extends Child<Service> {
    BrokerService() {
      super(Service.class, cluster -> cluster.brokers().service());
    }
  }

  static final class BootstrapService extends Child<Service> {
    BootstrapService() {
      super(Service.class, cluster -> cluster.brokers().bootstrapService());
    }
  }

  static final class BrokerBudget extends Child<PodDisruptionBudget> {
    BrokerBudget() {
      super(PodDisruptionBudget.class, cluster -> cluster.brokers().budget());
    }
  }

  static final class ZooKeeperConfig extends Child<ConfigMap> {
    ZooKeeperConfig() {
      super(ConfigMap.class, cluster -> cluster.zooKeeper().configMap());
    }
  }

  static final class ZooKeeperService extends Child<Service> {
    ZooKeeperService() {
      super(Service.class, cluster -> cluster.zooKeeper().service());
    }
  }

  static final class ZooKeeperBudget extends Child<PodDisruptionBudget> {
    ZooKeeperBudget() {
      super(PodDisruptionBudget.class, cluster -> cluster.zooKeeper().budget());
    }
  }

  private static Cluster clusterOf(Kafka kafka) {
    return Cluster.of(kafka, KafkaReconciler.FILTER.inheritLabels(kafka.getMetadata().getLabels()));
  }
}

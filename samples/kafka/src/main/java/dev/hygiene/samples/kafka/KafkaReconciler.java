package dev.hygiene.samples.kafka;

import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.HygieneBuilder;
import dev.hygiene.fabric8.listen.KubernetesEvents;
import dev.hygiene.josdk.JosdkHygiene;
import dev.hygiene.josdk.MeaningfulUpdates;
import dev.hygiene.samples.kafka.api.Kafka;
import dev.hygiene.samples.kafka.render.Cluster;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Runs the workflow of a cluster's children, and reports on it in the status. */
@ControllerConfiguration(name = KafkaReconciler.NAME)
@Workflow(
    handleExceptionsInReconciler = true,
    dependents = {
      @Dependent(name = "password", type = Children.Password.class),
      @Dependent(name = "zookeeper-config", type = Children.ZooKeeperConfig.class),
      @Dependent(type = Children.ZooKeeper.class, dependsOn = "zookeeper-config"),
      @Dependent(type = Children.ZooKeeperService.class),
      @Dependent(type = Children.ZooKeeperBudget.class),
      @Dependent(name = "broker-config", type = Children.BrokerConfig.class),
      @Dependent(
          type = Children.Brokers.class,
          dependsOn = {"broker-config", "password"}),
      @Dependent(type = Children.BrokerService.class),
      @Dependent(type = Children.BootstrapService.class),
      @Dependent(type = Children.BrokerBudget.class),
      @Dependent(
          type = Children.EntityOperator.class,
          dependsOn = "password",
          reconcilePrecondition = Children.HasEntityOperator.class)
    })
final class KafkaReconciler implements Reconciler<Kafka> {
  static final String NAME = "kafka-operator";

  /**
   * The stamps of GitOps tools, and the hash by which a version without the library rolled pods.
   */
  static final MetadataFilter FILTER =
      MetadataFilter.gitOps().ignoreAnnotations("kafka.hygiene.dev/config-hash");

  private final Consumer<HygieneBuilder> mode;

  /** The mode sets further options, such as that of a preview. */
  KafkaReconciler(Consumer<HygieneBuilder> mode) {
    this.mode = mode;
  }

  @Override
  public List<EventSource<?, Kafka>> prepareEventSources(EventSourceContext<Kafka> context) {
    return List.of(
        JosdkHygiene.eventSource(
            context,
            FILTER,
            options ->
                mode.accept(
                    options
                        // Left to itself, the SDK writes ConfigMaps and Secrets under this name.
                        .adoptDesiredFrom("fabric8-kubernetes-client")
                        .listener(new KubernetesEvents(context.getClient(), NAME)))),
        informer(ConfigMap.class, context),
        informer(Secret.class, context),
        informer(Service.class, context),
        informer(PodDisruptionBudget.class, context),
        informer(StatefulSet.class, context),
        informer(Deployment.class, context));
  }

  @Override
  public UpdateControl<Kafka> reconcile(Kafka kafka, Context<Kafka> context) {
    var workflow =
        context
            .managedWorkflowAndDependentResourceContext()
            .getWorkflowReconcileResult()
            .orElseThrow();
    var report =
        new Report(kafka, JosdkHygiene.results(context), workflow.getErroredDependents().values());
    UpdateControl<Kafka> done =
        JosdkHygiene.applyStatus(
            context, report.status(JosdkHygiene.withLatestStatus(context).getStatus()));
    if (report.isRefused()) {
      // An edit will wake us sooner. The removal of a stranger's object with a child's name will
      // not.
      return done.rescheduleAfter(Duration.ofMinutes(5));
    }
    workflow.throwAggregateExceptionIfErrorsPresent();
    return done;
  }

  /** One informer for all children of a kind. Nothing here reads their status. */
  private static <R extends HasMetadata> EventSource<R, Kafka> informer(
      Class<R> kind, EventSourceContext<Kafka> context) {
    return new InformerEventSource<>(
        InformerEventSourceConfiguration.from(kind, Kafka.class)
            .withName(kind.getSimpleName())
            .withNamespacesInheritedFromController()
            .withLabelSelector(Cluster.CHILDREN)
            .withOnUpdateFilter(new MeaningfulUpdates<R>())
            .build(),
        context);
  }
}

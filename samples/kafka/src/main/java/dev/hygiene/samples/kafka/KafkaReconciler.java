package dev.hygiene.samples.kafka;

import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.Children;
import dev.hygiene.fabric8.ChildrenResult;
import dev.hygiene.fabric8.Conditions;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.HygieneBuilder;
import dev.hygiene.fabric8.listen.KubernetesEvents;
import dev.hygiene.josdk.JosdkHygiene;
import dev.hygiene.samples.kafka.api.Kafka;
import dev.hygiene.samples.kafka.api.KafkaStatus;
import dev.hygiene.samples.kafka.render.Cluster;
import dev.hygiene.samples.kafka.render.InvalidSpecException;
import dev.hygiene.samples.kafka.render.Settings;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Applies a cluster's children, and reports on that in its status. */
@ControllerConfiguration(name = KafkaReconciler.NAME)
final class KafkaReconciler implements Reconciler<Kafka> {
  static final String NAME = "kafka-operator";

  private final Consumer<HygieneBuilder> mode;

  /** The mode sets further options, such as that of a preview. */
  KafkaReconciler(Consumer<HygieneBuilder> mode) {
    this.mode = mode;
  }

  @Override
  public List<EventSource<?, Kafka>> prepareEventSources(EventSourceContext<Kafka> context) {
    return JosdkHygiene.eventSources(
        context,
        List.of(
            ConfigMap.class,
            Secret.class,
            Service.class,
            PodDisruptionBudget.class,
            StatefulSet.class,
            Deployment.class),
        options ->
            mode.accept(
                options

                    // These two take over from a version without the library: its hash, and its
                    // name on ConfigMaps and Secrets.
                    .filter(
                        MetadataFilter.gitOps().ignoreAnnotations("kafka.hygiene.dev/config-hash"))
                    .adoptDesiredFrom("fabric8-kubernetes-client")
                    .listener(new KubernetesEvents(context.getClient(), NAME))));
  }

  @Override
  public UpdateControl<Kafka> reconcile(Kafka kafka, Context<Kafka> context) {
    Hygiene hygiene = JosdkHygiene.of(context);
    Children children;
    try {
      children =
          Cluster.of(kafka, hygiene.filter().inheritLabels(kafka.getMetadata().getLabels()))
              .children();
    } catch (InvalidSpecException e) {
      return JosdkHygiene.applyStatus(
          context,
          Conditions.of(kafka, "Ready", false, "InvalidSpec", String.valueOf(e.getMessage())));
    }
    // A server's ConfigMap has the name of its workload.
    ChildrenResult result =
        hygiene.applyChildren(
            kafka,
            children,
            (workload, hash) ->
                hash.leaveOut(
                    "ConfigMap/" + workload.getMetadata().getName(), Settings.DYNAMIC_FILE));
    return JosdkHygiene.applyStatus(
        context, new KafkaStatus(kafka.getMetadata().getGeneration(), List.of(result.ready())));
  }

  @Override
  public ErrorStatusUpdateControl<Kafka> updateErrorStatus(
      Kafka kafka, Context<Kafka> context, Exception error) {
    Condition ready = Conditions.failed(kafka, error);
    ErrorStatusUpdateControl<Kafka> control = JosdkHygiene.applyErrorStatus(context, ready);
    // A retry will not cure a refusal, and an edit wakes us. The removal of a stranger's object
    // with a child's name does not.
    return ready.getReason().equals("Refused")
        ? control.withNoRetry().rescheduleAfter(Duration.ofMinutes(5))
        : control;
  }
}

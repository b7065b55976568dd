package dev.hygiene.samples.kafka;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.ChildrenResult;
import dev.hygiene.fabric8.Conditions;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.HygieneBuilder;
import dev.hygiene.fabric8.error.WriteRefusedException;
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
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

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
                    // Each pass makes up a password, and only the first is stored.
                    .leaveToOthers(Secret.class::isInstance, ".data.password")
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
    ChildrenResult result;
    try {
      Cluster cluster =
          Cluster.of(kafka, hygiene.filter().inheritLabels(kafka.getMetadata().getLabels()));
      // A server's ConfigMap has the name of its workload.
      result =
          hygiene.applyChildren(
              kafka,
              cluster.children(),
              (workload, hash) ->
                  hash.leaveOut(
                      "ConfigMap/" + workload.getMetadata().getName(), Settings.DYNAMIC_FILE));
    } catch (RuntimeException e) {
      return fail(kafka, context, e);
    }
    return report(
        context,
        Conditions.of(kafka, "Reconciled", true, "Applied", ""),
        restartPending(kafka, result));
  }

  private static UpdateControl<Kafka> fail(
      Kafka kafka, Context<Kafka> context, RuntimeException first) {
    List<Throwable> errors =
        Stream.concat(Stream.of(first), Stream.of(first.getSuppressed())).toList();
    boolean refused =
        errors.stream()
            .allMatch(e -> e instanceof WriteRefusedException || e instanceof InvalidSpecException);
    String message =
        errors.stream()
            .map(e -> requireNonNullElse(e.getMessage(), e.toString()))
            .collect(joining("\n"));
    var done =
        report(
            context,
            Conditions.of(
                kafka, "Reconciled", false, refused ? "ChangeRefused" : "Error", message));
    if (!refused) {
      throw first;
    }
    // A retry will not help, and an edit wakes us. The removal of a stranger's object with a
    // child's name does not.
    return done.rescheduleAfter(Duration.ofMinutes(5));
  }

  private static Condition restartPending(Kafka kafka, ChildrenResult result) {
    List<ApplyResult<?>> pending =
        result.applied().stream().filter(child -> child.restart().isPending()).toList();
    if (pending.isEmpty()) {
      return Conditions.of(kafka, "RestartPending", false, "NothingHeldBack", "");
    }
    String message =
        pending.stream()
            .map(child -> child.resource().getMetadata().getName() + ": " + child.restart())
            .collect(joining("\n"));
    return Conditions.of(
        kafka,
        "RestartPending",
        true,
        pending.get(0).restart().paused() ? "Paused" : "Waiting",
        message);
  }

  private static UpdateControl<Kafka> report(Context<Kafka> context, Condition... conditions) {
    KafkaStatus stored = JosdkHygiene.withLatestStatus(context).getStatus();
    return JosdkHygiene.applyStatus(
        context,
        new KafkaStatus(
            context.getPrimaryResource().getMetadata().getGeneration(),
            Conditions.update(stored == null ? null : stored.conditions(), conditions)));
  }
}

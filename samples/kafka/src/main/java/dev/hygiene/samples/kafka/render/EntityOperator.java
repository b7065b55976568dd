package dev.hygiene.samples.kafka.render;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.samples.kafka.api.KafkaSpec.EntityOperatorSpec;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import java.util.List;
import java.util.Map;

/** The child that exists only while {@code entityOperator} is set. */
public final class EntityOperator {
  private static final EntityOperatorSpec UNSET =
      new EntityOperatorSpec(null, null, null, Map.of());

  private final Cluster cluster;

  EntityOperator(Cluster cluster) {
    this.cluster = cluster;
  }

  /** The Deployment. While the field is unset, it only has the right name. */
  public Deployment deployment() {
    var component = new Component(cluster, "entity-operator");
    EntityOperatorSpec spec = requireNonNullElse(cluster.spec().entityOperator(), UNSET);
    Container container =
        new ContainerBuilder()
            .withName("entity-operator")
            .withImage(spec.image())
            .withArgs(
                "--bootstrap=" + cluster.brokers().internalAddress(),
                "--topics=" + (spec.topicOperator() != null),
                "--users=" + (spec.userOperator() != null))
            .withEnv(cluster.credentials().env())
            .build();
    return new DeploymentBuilder()
        .withNewMetadataLike(component.metadata())
        // Tells a check of the operator that removing the field deletes this on purpose.
        .addToAnnotations("hygiene.dev/expect-deletion", "true")
        .endMetadata()
        .withNewSpec()
        .withReplicas(1)
        .withSelector(component.selector())
        .withTemplate(component.podTemplate(container, List.of()))
        .endSpec()
        .build();
  }
}

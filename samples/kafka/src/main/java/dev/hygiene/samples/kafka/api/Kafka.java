package dev.hygiene.samples.kafka.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** A cluster of brokers, with its ZooKeeper ensemble. */
@Group("kafka.hygiene.dev")
@Version("v1alpha1")
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
    value = "self.metadata.name.matches('^[a-z][-a-z0-9]{0,41}$')",
    message =
        "metadata.name becomes part of Services' names and pods' labels, so start it with a letter, and use no dot and at most 42 characters")
public final class Kafka extends CustomResource<KafkaSpec, KafkaStatus> implements Namespaced {
  private static final long serialVersionUID = 1L;

  @Override
  @Required
  public KafkaSpec getSpec() {
    return super.getSpec();
  }
}

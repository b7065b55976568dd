package dev.hygiene.samples.kafka.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** A cluster of brokers, with its ZooKeeper ensemble. */
@Group("kafka.hygiene.dev")
@Version("v1alpha1")
@JsonInclude(JsonInclude.Include.NON_NULL)
public final class Kafka extends CustomResource<KafkaSpec, KafkaStatus> implements Namespaced {
  private static final long serialVersionUID = 1L;

  @Override
  @Required
  public KafkaSpec getSpec() {
    return super.getSpec();
  }
}

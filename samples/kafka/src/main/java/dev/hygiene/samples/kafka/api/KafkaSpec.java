package dev.hygiene.samples.kafka.api;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.hygiene.fabric8.dto.CodeDefault;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.crd.generator.annotation.SchemaSwap;
import io.fabric8.crdv2.generator.v1.SchemaCustomizer;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks for.
 *
 * @param entityOperator if set, even to an empty object, runs the entity operator
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@SchemaSwap(originalType = KafkaSpec.class, fieldName = "unknownFields")
public record KafkaSpec(
    @Required BrokerSpec kafka,
    @Required ZooKeeperSpec zookeeper,
    @Nullable EntityOperatorSpec entityOperator,
    @JsonAnyGetter @JsonAnySetter Map<String, Object> unknownFields) {

  /**
   * The brokers.
   *
   * @param config broker settings, whose values are text, numbers or booleans
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @SchemaSwap(originalType = KafkaSpec.BrokerSpec.class, fieldName = "unknownFields")
  public record BrokerSpec(
      @CodeDefault("3") @Min(0) @Max(1000) @Nullable Integer replicas,
      @CodeDefault("apache/kafka:3.9.1") @Nullable String image,
      @CodeDefault("{}") @Nullable Listeners listeners,
      @CodeDefault("{}") @SchemaFrom(type = KafkaSpec.ConfigSchema.class)
          @Nullable Map<String, Object> config,
      @Nullable Resources resources,
      @Required @SchemaFrom(type = Storage.Schema.class) Storage storage,
      @JsonAnyGetter @JsonAnySetter Map<String, Object> unknownFields) {}

  /** The listeners for clients. An empty object switches one on. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @SchemaSwap(originalType = KafkaSpec.Listeners.class, fieldName = "unknownFields")
  public record Listeners(
      @Nullable Feature plain,
      @Nullable Feature tls,
      @JsonAnyGetter @JsonAnySetter Map<String, Object> unknownFields) {}

  /** The ZooKeeper ensemble. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @SchemaSwap(originalType = KafkaSpec.ZooKeeperSpec.class, fieldName = "unknownFields")
  public record ZooKeeperSpec(
      @CodeDefault("3") @Min(1) @Max(255) @Nullable Integer replicas,
      @CodeDefault("apache/kafka:3.9.1") @Nullable String image,
      @CodeDefault("{}") @SchemaFrom(type = KafkaSpec.ConfigSchema.class)
          @Nullable Map<String, Object> config,
      @Nullable Resources resources,
      @Required @SchemaFrom(type = Storage.Schema.class) Storage storage,
      @JsonAnyGetter @JsonAnySetter Map<String, Object> unknownFields) {}

  /** The entity operator. An empty object switches one of its parts on. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @SchemaSwap(originalType = KafkaSpec.EntityOperatorSpec.class, fieldName = "unknownFields")
  public record EntityOperatorSpec(
      @CodeDefault("example.com/entity-operator:1") @Nullable String image,
      @Nullable Feature topicOperator,
      @Nullable Feature userOperator,
      @JsonAnyGetter @JsonAnySetter Map<String, Object> unknownFields) {}

  /** Something that is on when it is there. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @SchemaSwap(originalType = KafkaSpec.Feature.class, fieldName = "unknownFields")
  public record Feature(@JsonAnyGetter @JsonAnySetter Map<String, Object> unknownFields) {}

  /**
   * For the CRD generator: values of any type, with nothing inside them. Config that is nested too
   * deeply for the client would stop the informer of every cluster.
   */
  @SchemaCustomizer(
      value = SchemaCustomizer.RawCustomizer.class,
      input =
          """
          type: object
          additionalProperties: {x-kubernetes-preserve-unknown-fields: true, maxProperties: 0, maxItems: 0}
          """)
  record ConfigSchema() {}
}

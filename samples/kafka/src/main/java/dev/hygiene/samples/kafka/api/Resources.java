package dev.hygiene.samples.kafka.api;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.fabric8.crd.generator.annotation.SchemaSwap;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a node requests and may use. The CRD must check each quantity, which it cannot in fabric8's
 * ResourceRequirements: one that fabric8 fails to read stops the informer of every cluster.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@SchemaSwap(originalType = Resources.class, fieldName = "unknownFields")
public record Resources(
    @Nullable Amounts requests,
    @Nullable Amounts limits,
    @JsonAnyGetter @JsonAnySetter Map<String, Object> unknownFields) {

  /** Processor time and memory. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @SchemaSwap(originalType = Amounts.class, fieldName = "unknownFields")
  @ValidationRule(
      value = "!has(self.cpu) || type(self.cpu) == int || isQuantity(self.cpu)",
      message = "cpu must be a quantity, such as 500m")
  @ValidationRule(
      value = "!has(self.memory) || type(self.memory) == int || isQuantity(self.memory)",
      message = "memory must be a quantity, such as 2Gi")
  public record Amounts(
      @Nullable Quantity cpu,
      @Nullable Quantity memory,
      @JsonAnyGetter @JsonAnySetter Map<String, Object> unknownFields) {}
}

package dev.hygiene.samples.kafka.api;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.hygiene.fabric8.dto.CodeDefault;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a node keeps its data. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Storage.Claim.class, name = "persistent-claim"),
  @JsonSubTypes.Type(value = Storage.Jbod.class, name = "jbod")
})
public sealed interface Storage {
  /** The volumes of one node. */
  List<Claim> claims();

  /**
   * One persistent volume.
   *
   * @param deleteClaim whether the claim goes when the cluster does
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Claim(
      @CodeDefault("0") @Nullable Integer id,
      @Required Quantity size,
      @Nullable String storageClass,
      @CodeDefault("false") @Nullable Boolean deleteClaim,
      @JsonAnyGetter @JsonAnySetter Map<String, Object> unknownFields)
      implements Storage {
    @Override
    public List<Claim> claims() {
      return List.of(this);
    }
  }

  /** Several persistent volumes, told apart by their ids. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Jbod(
      @Required List<Claim> volumes,
      @JsonAnyGetter @JsonAnySetter Map<String, Object> unknownFields)
      implements Storage {
    @Override
    public List<Claim> claims() {
      return volumes;
    }
  }

  /** For the CRD generator. A CRD has no subtypes, so this is their fields side by side. */
  @ValidationRule(
      value =
          "self.type == 'jbod' ? has(self.volumes) && size(self.volumes) > 0 && !has(self.size) : has(self.size) && !has(self.volumes)",
      message = "a jbod takes volumes, and a persistent-claim takes a size")
  @ValidationRule(
      value = "!has(self.size) || type(self.size) == int || isQuantity(self.size)",
      message = "size must be a quantity, such as 10Gi")
  record Schema(
      @Required @Pattern("^(persistent-claim|jbod)$") String type,
      @Min(0) @Max(999) Integer id,
      Quantity size,
      String storageClass,
      Boolean deleteClaim,
      @Size(max = 12) List<VolumeSchema> volumes) {}

  /** For the CRD generator: a volume of a jbod. */
  @ValidationRule(
      value = "!has(self.size) || type(self.size) == int || isQuantity(self.size)",
      message = "size must be a quantity, such as 10Gi")
  record VolumeSchema(
      @Required @Pattern("^persistent-claim$") String type,
      @Required @Min(0) @Max(999) Integer id,
      @Required Quantity size,
      String storageClass,
      Boolean deleteClaim) {}
}

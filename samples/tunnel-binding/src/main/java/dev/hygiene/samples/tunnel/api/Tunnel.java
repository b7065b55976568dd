package dev.hygiene.samples.tunnel.api;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.hygiene.fabric8.dto.CodeDefault;
import io.fabric8.crd.generator.annotation.SchemaSwap;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A tunnel: one ConfigMap of ingress rules and one Deployment, both of its name. */
@Group("tunnels.hygiene.dev")
@Version("v1alpha1")
@ValidationRule(
    value = "size(self.metadata.name) <= 63",
    message = "the name becomes a label value, so use at most 63 characters")
@JsonInclude(NON_NULL)
@SchemaSwap(originalType = Tunnel.class, fieldName = "unknownFields")
public final class Tunnel extends CustomResource<Tunnel.Spec, Tunnel.Status> implements Namespaced {
  private static final long serialVersionUID = 1L;

  static final String LABEL = "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?";
  static final String HOSTNAME = LABEL + "(\\." + LABEL + ")*";
  static final int MAX_HOSTNAME = 253;

  @JsonAnySetter private final Map<String, Object> unknownFields = new LinkedHashMap<>();

  /** The top-level fields that this class does not know. */
  @JsonAnyGetter
  public Map<String, Object> unknownFields() {
    return unknownFields;
  }

  @Required
  @Override
  public Spec getSpec() {
    return super.getSpec();
  }

  /**
   * What the user asks for.
   *
   * @param domain completes the hostname of a subject that gives none, so it leaves room for one
   *     label
   * @param address where DNS records point
   */
  @JsonInclude(NON_NULL)
  @SchemaSwap(originalType = Spec.class, fieldName = "unknownFields")
  public record Spec(
      @Required @Pattern("^" + HOSTNAME + "$") @Size(max = MAX_HOSTNAME - 64) String domain,
      @Required @Pattern("^" + HOSTNAME + "$") @Size(max = MAX_HOSTNAME) String address,
      @CodeDefault("1") @Min(0) @Max(100) @Nullable Integer replicas,
      @CodeDefault("example.com/tunnel-connector:1.0") @Size(max = 1024) @Nullable String image,
      @JsonAnyGetter @JsonAnySetter Map<String, Object> unknownFields) {}

  /** What the operator has to say. */
  @JsonInclude(NON_NULL)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Status(@Nullable Long observedGeneration, @Nullable List<Condition> conditions) {}
}

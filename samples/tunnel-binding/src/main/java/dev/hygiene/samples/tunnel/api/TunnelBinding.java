package dev.hygiene.samples.tunnel.api;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.hygiene.fabric8.dto.CodeDefault;
import io.fabric8.crd.generator.annotation.SchemaSwap;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Routes hostnames to Services through a tunnel of the same namespace. It has no spec. */
@Group("tunnels.hygiene.dev")
@Version("v1alpha1")
@JsonInclude(NON_NULL)
@JsonIgnoreProperties("spec")
@SchemaSwap(originalType = TunnelBinding.class, fieldName = "unknownFields")
public final class TunnelBinding extends CustomResource<Void, BindingStatus> implements Namespaced {
  private static final long serialVersionUID = 1L;

  @JsonProperty
  @Size(max = 256)
  private @Nullable List<Subject> subjects;

  @JsonProperty @Required private @Nullable TunnelRef tunnelRef;

  @JsonAnySetter private final Map<String, Object> unknownFields = new LinkedHashMap<>();

  /** The top-level fields that this class does not know. */
  @JsonAnyGetter
  public Map<String, Object> unknownFields() {
    return unknownFields;
  }

  /** The subjects as the user wrote them. */
  public List<Subject> subjects() {
    return requireNonNullElse(subjects, List.of());
  }

  /** The tunnel to use. */
  public TunnelRef tunnelRef() {
    return requireNonNull(tunnelRef, "the CRD requires tunnelRef");
  }

  /** The status, which is empty until the operator has written one. */
  public BindingStatus status() {
    return requireNonNullElse(getStatus(), new BindingStatus(null, null, null, null, null));
  }

  /** Something to reach through the tunnel. */
  @JsonInclude(NON_NULL)
  @SchemaSwap(originalType = Subject.class, fieldName = "unknownFields")
  public record Subject(
      @CodeDefault("Service") @Pattern("^Service$") @Nullable String kind,
      @Required @Pattern("^" + Tunnel.LABEL + "$") String name,
      @CodeDefault("{}") @Nullable Origin spec,
      @JsonAnyGetter @JsonAnySetter Map<String, Object> unknownFields) {}

  /**
   * How to reach a subject.
   *
   * @param fqdn the hostname; if empty, the subject's name in the tunnel's domain
   * @param target the URL to forward to; if empty, the Service of the subject's name
   */
  @JsonInclude(NON_NULL)
  @SchemaSwap(originalType = Origin.class, fieldName = "unknownFields")
  public record Origin(
      @CodeDefault("") @Pattern("^(" + Tunnel.HOSTNAME + ")?$") @Size(max = Tunnel.MAX_HOSTNAME)
          @Nullable String fqdn,
      @CodeDefault("http") @Pattern("^(http|https|tcp|ssh)$") @Nullable String protocol,
      @CodeDefault("") @Size(max = 1024) @Nullable String path,
      @CodeDefault("") @Size(max = 1024) @Nullable String target,
      @CodeDefault("") @Size(max = 1024) @Nullable String caPool,
      @CodeDefault("false") @Nullable Boolean noTlsVerify,
      @CodeDefault("false") @Nullable Boolean http2Origin,
      @CodeDefault("127.0.0.1") @Size(max = Tunnel.MAX_HOSTNAME) @Nullable String proxyAddress,
      @CodeDefault("0") @Min(0) @Max(65535) @Nullable Integer proxyPort,
      @CodeDefault("") @Pattern("^(socks)?$") @Nullable String proxyType,
      @JsonAnyGetter @JsonAnySetter Map<String, Object> unknownFields) {}

  /**
   * Names a tunnel.
   *
   * @param disableDNSUpdates if true, the binding's DNS records are the user's to keep and remove
   */
  @JsonInclude(NON_NULL)
  @SchemaSwap(originalType = TunnelRef.class, fieldName = "unknownFields")
  public record TunnelRef(
      @Required @Pattern("^Tunnel$") String kind,
      @Required @Size(max = 63) String name,
      @Nullable Boolean disableDNSUpdates,
      @JsonAnyGetter @JsonAnySetter Map<String, Object> unknownFields) {}
}

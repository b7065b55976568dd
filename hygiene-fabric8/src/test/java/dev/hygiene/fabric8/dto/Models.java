package dev.hygiene.fabric8.dto;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.fabric8.generator.annotation.Default;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Classes that several tests share. */
final class Models {
  private Models() {}

  enum Mode {
    FAST,
    @JsonProperty("safe")
    SAFE
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
  @JsonSubTypes({
    @JsonSubTypes.Type(value = Claim.class, name = "claim"),
    @JsonSubTypes.Type(value = Jbod.class, name = "jbod")
  })
  sealed interface Storage {}

  record Claim(Integer id, @CodeDefault("10Gi") Quantity size, Boolean deleteClaim)
      implements Storage {}

  record Jbod(List<Storage> volumes) implements Storage {}

  record Switch() {}

  record Listener(String name, @Default("9092") Integer port, @CodeDefault("true") Boolean tls) {}

  /**
   * A class that does not follow docs/dtos.md: it has primitives and initialisers, and no place for
   * unknown fields.
   */
  static class Legacy {
    public boolean noTlsVerify;
    public String proxyAddress = "127.0.0.1";
    public int proxyPort = 8080;
    public List<String> hosts = new ArrayList<>();
  }

  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  record Cluster(
      @JsonProperty("class") @CodeDefault("standard") String className,
      @CodeDefault("safe") Mode mode,
      @CodeDefault("[a]") List<String> zones,
      List<Listener> listeners,
      Map<String, Listener> byName,
      Set<String> features,
      Switch plain,
      Storage storage,
      @CodeDefault("{}") Legacy proxy,
      Map<String, Object> config) {}
}

package dev.hygiene.samples.tunnel.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the operator has to say about a binding, and all that it must remember across a restart.
 *
 * @param hostnames those that the binding serves, for people to read
 * @param dnsRecords the address that the DNS provider holds for each hostname
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonIgnoreProperties(ignoreUnknown = true)
public record BindingStatus(
    @Nullable Long observedGeneration,
    @Nullable List<Condition> conditions,
    @Nullable String hostnames,
    @Nullable List<Route> services,
    @Nullable Map<String, String> dnsRecords) {

  /** A hostname, and where its requests go. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Route(String hostname, String target) {}

  /** The DNS records; empty if there are none. */
  public Map<String, String> records() {
    return requireNonNullElse(dnsRecords, Map.of());
  }

  /** The hostnames that the binding serves or has a DNS record for. */
  public Set<String> held() {
    Set<String> held = new HashSet<>(records().keySet());
    requireNonNullElse(services, List.<Route>of()).forEach(route -> held.add(route.hostname()));
    return held;
  }

  /** This status with other DNS records. */
  public BindingStatus withRecords(Map<String, String> records) {
    return new BindingStatus(observedGeneration, conditions, hostnames, services, records);
  }
}

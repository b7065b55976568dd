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
 * What the operator has to say about a binding.
 *
 * @param hostnames those that the binding serves, for people to read
 * @param dnsRecords the address of each hostname, as an earlier release noted it. It goes once the
 *     library has adopted those records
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

  /** The hostnames that the binding serves. */
  public Set<String> held() {
    Set<String> held = new HashSet<>();
    requireNonNullElse(services, List.<Route>of()).forEach(route -> held.add(route.hostname()));
    return held;
  }
}

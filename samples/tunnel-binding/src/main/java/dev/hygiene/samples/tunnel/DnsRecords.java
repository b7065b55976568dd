package dev.hygiene.samples.tunnel;

import dev.hygiene.samples.tunnel.api.BindingStatus;
import dev.hygiene.samples.tunnel.api.TunnelBinding;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Calls the DNS provider only when a record must change. What the provider holds is kept in each
 * binding's status, so it outlives the process.
 */
final class DnsRecords {
  /** Stored before each call, so that after a crash the record is neither trusted nor forgotten. */
  private static final String UNKNOWN = "(unknown)";

  private final DnsProvider dns;
  private final Bindings bindings;

  DnsRecords(DnsProvider dns, Bindings bindings) {
    this.dns = dns;
    this.bindings = bindings;
  }

  /** Points the claim's hostnames at the address. */
  void publish(Claim claim, String address) {
    TunnelBinding binding = claim.binding();
    for (String hostname : isDisabled(binding) ? List.<String>of() : claim.hostnames()) {
      if (!address.equals(records(binding).get(hostname))) {
        if (!isAlsoAnothers(binding, hostname, address)) {
          store(binding, hostname, UNKNOWN);
          dns.upsert(hostname, address);
        }
        store(binding, hostname, address);
      }
    }
  }

  /** Removes the records that the binding has no claim to any more. */
  void retract(Claim claim) {
    TunnelBinding binding = claim.binding();
    for (var record : records(binding).entrySet()) {
      String hostname = record.getKey();
      if (isDisabled(binding)) {
        store(binding, hostname, null);
      } else if (!claim.hostnames().contains(hostname)) {
        if (!isAlsoAnothers(binding, hostname, null)) {
          store(binding, hostname, UNKNOWN);
          dns.delete(hostname);
        }
        store(binding, hostname, null);
      }
    }
  }

  /**
   * Whether the record is passing between this binding and another, which needs no call.
   *
   * @param address null for any
   */
  private boolean isAlsoAnothers(TunnelBinding binding, String hostname, @Nullable String address) {
    return bindings.list().stream()
        .filter(other -> !other.getMetadata().getUid().equals(binding.getMetadata().getUid()))
        .map(other -> other.status().records().get(hostname))
        .anyMatch(held -> held != null && (address == null || held.equals(address)));
  }

  private void store(TunnelBinding binding, String hostname, @Nullable String address) {
    Map<String, String> records = new TreeMap<>(records(binding));
    records.compute(hostname, (key, old) -> address);
    BindingStatus status = bindings.status(binding).withRecords(records);
    if (!bindings.applyStatus(binding, status).records().equals(records)) {
      throw new IllegalStateException(
          "DNS is left alone, because .status.dnsRecords was not stored. Apply the CRDs of this operator version.");
    }
  }

  private Map<String, String> records(TunnelBinding binding) {
    return bindings.status(binding).records();
  }

  private static boolean isDisabled(TunnelBinding binding) {
    return Boolean.TRUE.equals(binding.tunnelRef().disableDNSUpdates());
  }
}

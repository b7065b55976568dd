package dev.hygiene.samples.tunnel;

/**
 * Keeps public DNS records. A call that fails, or that a crash cuts short, is made again, so both
 * must be idempotent.
 */
public interface DnsProvider {
  /** Points the hostname at the address. */
  void upsert(String hostname, String address);

  /** Removes the hostname's record, if there is one. */
  void delete(String hostname);
}

package dev.hygiene.samples.tunnel;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stands where a real provider's client would, and logs its calls. */
final class LoggingDnsProvider implements DnsProvider {
  private static final Logger LOG = LoggerFactory.getLogger(LoggingDnsProvider.class);

  @Override
  public void upsert(String hostname, String address) {
    LOG.info("DNS upsert {} -> {}", hostname, address);
  }

  @Override
  public void delete(String hostname) {
    LOG.info("DNS delete {}", hostname);
  }
}

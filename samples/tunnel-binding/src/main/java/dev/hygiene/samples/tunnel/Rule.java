package dev.hygiene.samples.tunnel;

import static java.util.Objects.requireNonNull;

import dev.hygiene.fabric8.dto.Defaults;
import dev.hygiene.samples.tunnel.api.Tunnel;
import dev.hygiene.samples.tunnel.api.TunnelBinding;
import org.jspecify.annotations.Nullable;

/** One ingress rule, with every default spelled out, so that equal meanings give equal text. */
record Rule(String hostname, String path, String service, OriginRequest originRequest) {

  record OriginRequest(
      @Nullable String caPool,
      @Nullable Boolean noTlsVerify,
      @Nullable Boolean http2Origin,
      @Nullable String proxyAddress,
      @Nullable Integer proxyPort,
      @Nullable String proxyType) {}

  static Rule of(TunnelBinding.Subject subject, Tunnel tunnel) {
    TunnelBinding.Origin origin = requireNonNull(Defaults.fill(subject).spec());
    String host = subject.name() + "." + tunnel.getMetadata().getNamespace() + ".svc";
    return new Rule(
        orElse(origin.fqdn(), subject.name() + "." + tunnel.getSpec().domain()),
        requireNonNull(origin.path()),
        orElse(origin.target(), origin.protocol() + "://" + host),
        new OriginRequest(
            origin.caPool(),
            origin.noTlsVerify(),
            origin.http2Origin(),
            origin.proxyAddress(),
            origin.proxyPort(),
            origin.proxyType()));
  }

  private static String orElse(@Nullable String given, String derived) {
    return given == null || given.isEmpty() ? derived : given;
  }
}

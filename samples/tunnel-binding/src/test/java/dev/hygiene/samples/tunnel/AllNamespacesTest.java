package dev.hygiene.samples.tunnel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.samples.tunnel.api.TunnelBinding;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.Scenario;
import dev.hygiene.test.ScenarioExtension;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

/** The operator as deploy/operator runs it. It would reconcile other tests' namespaces too. */
@Isolated
@ExtendWith(ScenarioExtension.class)
class AllNamespacesTest {
  @Test
  void aHostnameIsHeldAgainstOtherNamespaces(ControlPlane plane) throws IOException {
    RunningExample.install(plane);
    FakeDns dns = new FakeDns();
    Config account = plane.configFor("tunnel-system", "tunnel-operator");
    try (Scenario first = Scenario.on(plane);
        Scenario second = Scenario.on(plane);
        KubernetesClient client = new KubernetesClientBuilder().withConfig(account).build();
        TunnelOperator ignored = TunnelOperator.start(client, null, dns)) {
      first.apply(Path.of("deploy/example"));
      RunningExample.eventually(() -> assertThat(reason(first)).isEqualTo("Bound"));
      second.apply(Path.of("deploy/example"));
      RunningExample.eventually(() -> assertThat(reason(second)).isEqualTo("HostnameConflict"));

      assertThat(dns.calls)
          .containsExactlyInAnyOrder("upsert prerender.example.com", "upsert shop.example.com");
    }
  }

  private static String reason(Scenario scenario) {
    var bindings =
        scenario.client().resources(TunnelBinding.class).inNamespace(scenario.namespace());
    return bindings.withName("shop").get().status().conditions().get(0).getReason();
  }
}

package dev.hygiene.samples.tunnel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.samples.tunnel.api.TunnelBinding;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.Scenario;
import dev.hygiene.test.ScenarioExtension;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

/** Tests that would disturb others: they watch all namespaces, or change a CRD. */
@Isolated
@ExtendWith(ScenarioExtension.class)
class WholeClusterTest {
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

  @Test
  void mainRunsOnTheClusterThatKubeconfigNames(Scenario scenario, ControlPlane plane)
      throws Exception {
    scenario.installCrds(Path.of("deploy/crds")).apply(Path.of("deploy/example"));
    File log = new File("target/main.log");
    var java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Dorg.slf4j.simpleLogger.logFile=System.err",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName());
    // Variables such as KUBERNETES_MASTER would win over the file.
    java.environment().clear();
    java.environment().put("KUBECONFIG", plane.kubeconfig().toString());
    Process operator = java.redirectError(log).start();
    try {
      RunningExample.eventually(() -> assertThat(reason(scenario)).isEqualTo("Bound"));
      assertThat(log)
          .content()
          .contains("DNS upsert shop.example.com -> " + RunningExample.ADDRESS);
    } finally {
      operator.destroyForcibly().waitFor();
    }
  }

  private static String reason(Scenario scenario) {
    var bindings =
        scenario.client().resources(TunnelBinding.class).inNamespace(scenario.namespace());
    return bindings.withName("shop").get().status().conditions().get(0).getReason();
  }
}

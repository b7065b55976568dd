package dev.hygiene.samples.tunnel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.hygiene.samples.tunnel.api.Tunnel;
import dev.hygiene.samples.tunnel.api.TunnelBinding;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RoutingTest extends RunningExample {
  @Test
  void rulesAreSortedByHostnameAndEndInACatchAll() {
    scenario.applyYaml(binding("zzz", "edge", "[{name: b}, {name: a}]")).assertRollouts(EDGE);
    scenario.applyYaml(binding("zzz", "edge", "[{name: a}, {name: b}]")).assertRollouts();

    String services = "." + scenario.namespace() + ".svc";
    assertThat(ingress("edge"))
        .map(rule -> tuple(rule.get("hostname"), rule.get("path"), rule.get("service")))
        .containsExactly(
            tuple("a.example.com", "", "http://a" + services),
            tuple("b.example.com", "", "http://b" + services),
            tuple("prerender.example.com", "", "http://prerender" + services),
            tuple("shop.example.com", "/checkout", "https://checkout" + services),
            tuple("shop.example.com", "", "http://shop" + services),
            tuple(null, null, "http_status:404"));
  }

  @Test
  void usersTextStaysText() {
    String path = "\"},{\"service\": \"x\"}\n- hostname: ${HOME} \\d # é 😀";
    String quoted =
        new KubernetesSerialization()
            .asJson(List.of(Map.of("name", "a", "spec", Map.of("path", path, "caPool", "true"))));
    scenario.applyYaml(binding("odd", "edge", quoted));

    assertThat(ingress("edge")).hasSize(5);
    assertThat(ingress("edge").get(0))
        .containsEntry("path", path)
        .extractingByKey("originRequest")
        .hasFieldOrPropertyWithValue("caPool", "true");
    scenario.restartOperator().assertQuiet();
  }

  @Test
  void aBindingWaitsForItsTunnelAndHarmsNoOther() {
    scenario.applyYaml(binding("early", "later", "[{name: early}]")).assertRollouts();
    assertThat(bindingReady("early").getReason()).isEqualTo("TunnelNotFound");
    assertThat(bindingReady("shop").getStatus()).isEqualTo("True");
    assertThat(dns.calls).isEmpty();

    scenario.applyYaml(tunnel("later", "", "")).assertRollouts();
    assertThat(bindingReady("early").getStatus()).isEqualTo("True");
    assertThat(dns.records).containsEntry("early.example.com", "later.tunnels.example.net");

    resource(Tunnel.class, "later").delete();
    eventually(() -> assertThat(bindingReady("early").getReason()).isEqualTo("TunnelNotFound"));
    assertThat(dns.records).containsOnlyKeys("prerender.example.com", "shop.example.com");
  }

  @Test
  void notEvenAnOlderBindingTakesAHostnameThatIsHeld() {
    scenario
        .applyYaml(
            binding("prerender", "edge", "[{name: prerender}, {name: shop}, {name: prerender}]"))
        .assertRollouts();

    assertThat(bindingReady("prerender").getReason()).isEqualTo("HostnameConflict");
    assertThat(bindingReady("prerender").getMessage())
        .contains("shop.example.com is held by TunnelBinding " + scenario.namespace() + "/shop")
        .contains("prerender.example.com is in two subjects");
    assertThat(bindingReady("shop").getStatus()).isEqualTo("True");
    scenario.restartOperator().assertQuiet();
    assertThat(dns.calls).isEmpty();
  }

  @Test
  void aHostnamePassesToAnotherTunnelOnceItIsFree() {
    scenario.applyYaml(
        tunnel("other", "", "") + "---\n" + binding("next", "other", "[{name: shop}]"));
    assertThat(bindingReady("next").getReason()).isEqualTo("HostnameConflict");
    assertThat(dns.calls).isEmpty();

    resource(TunnelBinding.class, "shop").delete();
    eventually(() -> assertThat(bindingReady("next").getStatus()).isEqualTo("True"));
    assertThat(dns.records).containsEntry("shop.example.com", "other.tunnels.example.net");
    assertThat(hostnames("edge")).containsExactly("prerender.example.com");
    assertThat(hostnames("other")).containsExactly("shop.example.com");
  }

  @Test
  void aBindingMovesToAnotherTunnel() {
    scenario.applyYaml(tunnel("other", "", ""));
    scenario
        .applyYaml(binding("prerender", "other", "[{name: prerender}]"))
        .assertRollouts(EDGE, "Deployment/other");

    assertThat(dns.calls).containsExactly("upsert prerender.example.com");
    assertThat(hostnames("edge")).containsOnly("shop.example.com");
    assertThat(hostnames("other")).containsExactly("prerender.example.com");
  }

  @Test
  void aUsersConfigMapOfTheTunnelsNameIsLeftAlone() {
    String theirs =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: taken}, data: {a: b}}\n---\n";
    scenario
        .applyYaml(theirs + tunnel("taken", "", "") + "---\n" + binding("b", "taken", "[]"))
        .assertDocumentsUnchanged();

    assertThat(tunnelReady("taken").getMessage()).contains("belongs to someone else");
    assertThat(bindingReady("b").getReason()).isEqualTo("TunnelFailed");
  }
}

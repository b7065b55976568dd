package dev.hygiene.samples.tunnel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.samples.tunnel.api.TunnelBinding;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DnsCallsTest extends RunningExample {
  @Test
  void onlyTheRecordsThatChangeAreCalledFor() {
    scenario.applyYaml(binding("shop", "edge", "[{name: shop}, {name: cart}]"));
    scenario.applyYaml(binding("shop", "edge", "[{name: cart}]"));

    assertThat(dns.calls).containsExactly("upsert cart.example.com", "delete shop.example.com");
    assertThat(dns.records)
        .isEqualTo(Map.of("prerender.example.com", ADDRESS, "cart.example.com", ADDRESS));
  }

  @Test
  void aBindingDeletedWhileTheOperatorIsDownLosesItsRecords() {
    scenario.stopOperator();
    resource(TunnelBinding.class, "shop").delete();
    scenario.restartOperator().assertRollouts(EDGE);

    assertThat(resource(TunnelBinding.class, "shop").get()).isNull();
    assertThat(dns.calls).containsExactly("delete shop.example.com");
  }

  @Test
  void renamingABindingTouchesNeitherDnsNorPods() {
    scenario.applyYaml(binding("renamed", "edge", "[{name: prerender}]"));
    resource(TunnelBinding.class, "prerender").delete();

    eventually(() -> assertThat(resource(TunnelBinding.class, "prerender").get()).isNull());
    scenario.settle().assertRollouts();
    assertThat(dns.calls).isEmpty();
    assertThat(resource(TunnelBinding.class, "renamed").get().status().records())
        .containsOnlyKeys("prerender.example.com");
  }

  @Test
  void disabledUpdatesLeaveTheRecordsToTheUser() {
    scenario.applyYaml(binding("shop", "edge, disableDNSUpdates: true", "[{name: cart}]"));
    assertThat(hostnames("edge")).contains("cart.example.com");
    resource(TunnelBinding.class, "shop").delete();

    eventually(() -> assertThat(resource(TunnelBinding.class, "shop").get()).isNull());
    assertThat(dns.calls).isEmpty();
  }

  @Test
  void aCrashRepeatsOnlyTheCallThatItCutShort() {
    crashWhileUpserting("b.example.com", binding("new", "edge", "[{name: a}, {name: b}]"));
    scenario.restartOperator();

    assertThat(dns.calls).containsExactly("upsert b.example.com");
    assertThat(bindingReady("new").getStatus()).isEqualTo("True");
  }

  @Test
  void aRecordMadeJustBeforeACrashIsNotLeftBehind() {
    crashWhileUpserting("a.example.com", binding("new", "edge", "[{name: a}]"));
    resource(TunnelBinding.class, "new").delete();
    scenario.restartOperator();

    assertThat(dns.records).containsOnlyKeys("prerender.example.com", "shop.example.com");
  }

  @Test
  void aFailingRecordShowsHoldsItsBindingAndIsRetried() {
    dns.before =
        hostname -> {
          if (hostname.equals("prerender.example.com")) {
            throw new IllegalStateException("zone is locked");
          }
        };
    resource(TunnelBinding.class, "prerender").delete();
    resource(TunnelBinding.class, "shop").delete();

    eventually(() -> assertThat(resource(TunnelBinding.class, "shop").get()).isNull());
    eventually(
        () -> assertThat(bindingReady("prerender").getMessage()).isEqualTo("zone is locked"));
    dns.before = hostname -> {};
    eventually(() -> assertThat(resource(TunnelBinding.class, "prerender").get()).isNull());
    assertThat(dns.records).isEmpty();
  }

  /** An Error unwinds past every handler, so nothing is written after the provider has acted. */
  private void crashWhileUpserting(String fatal, String manifest) {
    dns.after =
        hostname -> {
          if (hostname.equals(fatal)) {
            throw new InternalError("killed");
          }
        };
    scenario.applyYaml(manifest);
    scenario.stopOperator();
    assertThat(dns.records).containsKey(fatal);
    dns.after = hostname -> {};
    dns.calls.clear();
  }
}

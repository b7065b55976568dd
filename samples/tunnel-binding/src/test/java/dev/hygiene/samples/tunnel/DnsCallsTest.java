package dev.hygiene.samples.tunnel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.samples.tunnel.api.TunnelBinding;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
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
  void renamingABindingRemovesNoRecordAndRollsNothing() {
    scenario.applyYaml(binding("renamed", "edge", "[{name: prerender}]"));
    resource(TunnelBinding.class, "prerender").delete();

    eventually(() -> assertThat(resource(TunnelBinding.class, "prerender").get()).isNull());
    scenario.settle().assertRollouts();
    assertThat(dns.calls).containsExactly("upsert prerender.example.com");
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
  void aCrashRepeatsOnlyTheCallsForThatBinding() {
    crashWhileUpserting("b.example.com", binding("new", "edge", "[{name: a}, {name: b}]"));
    scenario.restartOperator();

    assertThat(dns.calls).containsExactly("upsert a.example.com", "upsert b.example.com");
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
        () ->
            assertThat(bindingReady("prerender").getMessage())
                .contains("prerender.example.com", "failed"));
    dns.before = hostname -> {};
    eventually(() -> assertThat(resource(TunnelBinding.class, "prerender").get()).isNull());
    assertThat(dns.records).isEmpty();
  }

  @Test
  void theRecordsThatAnEarlierReleaseNotedInTheStatusAreAdopted() {
    scenario.stopOperator();
    for (String name : List.of("old", "leaving")) {
      scenario.applyYaml(binding(name, "edge", "[{name: %s}]".formatted(name)));
      var binding = resource(TunnelBinding.class, name);
      binding.patch(
          PatchContext.of(PatchType.JSON_MERGE),
          "{\"metadata\": {\"finalizers\": [\"tunnels.hygiene.dev/dns-records\"]}}");

      Map<String, String> records =
          Map.of(name + ".example.com", ADDRESS, name + "-crashed.example.com", "(unknown)");
      Hygiene.create(scenario.client(), TunnelOperator.NAME)
          .applyStatus(binding.get(), Map.of("dnsRecords", records));
    }
    resource(TunnelBinding.class, "leaving").delete();

    scenario.restartOperator();

    assertThat(dns.calls)
        .containsExactlyInAnyOrder(
            "delete old-crashed.example.com",
            "delete leaving.example.com",
            "delete leaving-crashed.example.com");
    assertThat(resource(TunnelBinding.class, "leaving").get()).isNull();
    TunnelBinding adopted = resource(TunnelBinding.class, "old").get();
    assertThat(adopted.status().dnsRecords()).isNull();
    assertThat(adopted.getFinalizers()).singleElement().asString().startsWith("hygiene.dev/");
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

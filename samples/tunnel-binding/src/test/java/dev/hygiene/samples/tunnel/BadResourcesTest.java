package dev.hygiene.samples.tunnel;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BadResourcesTest extends RunningExample {
  /** So many subjects, of about 1.2 KiB each. */
  private static String wide(String name, int subjects) {
    return binding(
        name,
        "edge",
        IntStream.range(0, subjects)
            .mapToObj(i -> "{name: %s, spec: {path: /%d%s}}".formatted(name, i, "p".repeat(1000)))
            .collect(joining(", ", "[", "]")));
  }

  @Test
  void theCrdsRefuseNamesThatDnsWould() {
    String label = "a".repeat(63);
    assertRefused(binding("b", "edge", "[{name: a" + label + "}]"), "subjects[0].name");
    assertRefused(binding("b", "edge", "[{name: a, spec: {fqdn: a" + label + ".com}}]"), "fqdn");
    assertRefused(
        binding("b", "edge", "[{name: a, spec: {fqdn: " + (label + ".").repeat(4) + "com}}]"),
        "fqdn");
    assertRefused(
        binding("b", "edge", "[{name: a, spec: {path: " + label.repeat(20) + "}}]"), "path");
    assertRefused(
        tunnel("t", "", "").replace("example.com", (label + ".").repeat(3) + "com"), "spec.domain");
  }

  @Test
  void aBindingThatGrowsTooLargeKeepsItsRulesAndHarmsNoOther() {
    var before = ingress("edge");

    scenario.applyYaml(wide("shop", 200)).assertRollouts();

    assertThat(bindingReady("shop").getReason()).isEqualTo("TooLarge");
    assertThat(bindingReady("shop").getMessage()).contains(".subjects", "Split it");
    assertThat(ingress("edge")).isEqualTo(before);
    assertThat(dns.calls).isEmpty();
    scenario.restartOperator().assertQuiet();
    scenario.applyYaml(binding("small", "edge", "[{name: small}]")).assertRollouts(EDGE);
    assertThat(ingress("edge")).containsAll(before).hasSize(before.size() + 1);
  }

  @Test
  void aFullTunnelTurnsTheNewcomerAwayUntilThereIsRoom() {
    scenario.applyYaml(
        IntStream.range(0, 8).mapToObj(i -> wide("wide-" + i, 100)).collect(joining("---\n")));

    scenario.applyYaml(wide("late", 100)).assertRollouts();
    assertThat(bindingReady("late").getMessage()).contains("the tunnel is full");
    assertThat(bindingReady("wide-7").getReason()).isEqualTo("Bound");
    assertThat(tunnelReady("edge").getReason()).isEqualTo("Ready");

    scenario.applyYaml(wide("wide-0", 1));
    assertThat(bindingReady("late").getReason()).isEqualTo("Bound");
  }

  @Test
  void whatTheServerRefusesIsNotRetriedAndLeavesThePodsAlone() {
    // A restart drops the timers that the installation has set.
    scenario.restartOperator();
    scenario.applyYaml(tunnel("edge", "", "image: ''")).assertRollouts();

    assertThat(tunnelReady("edge").getReason()).isEqualTo("Refused");
    assertThat(tunnelReady("edge").getMessage()).contains("image");
    scenario.quietTime(Duration.ofSeconds(3)).settle().assertNoWrites();
  }

  private void assertRefused(String manifest, String field) {
    assertThatThrownBy(() -> scenario.applyYaml(manifest)).hasMessageContaining(field);
  }
}

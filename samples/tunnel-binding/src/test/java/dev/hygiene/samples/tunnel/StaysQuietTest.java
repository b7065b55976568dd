package dev.hygiene.samples.tunnel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.samples.tunnel.api.TunnelBinding;
import dev.hygiene.test.Activity;
import dev.hygiene.test.GitOpsTool;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class StaysQuietTest extends RunningExample {
  @Test
  void syncsAndARestartChangeNothing() {
    Activity activity = scenario.churn(20, GitOpsTool.values()).assertQuiet();

    assertThat(activity.generations()).isZero();
    assertThat(dns.calls).isEmpty();
  }

  @Test
  void anEditMadeWhileTheOperatorIsDownRollsOnceAndSaysWhy() {
    scenario.stopOperator().apply(Path.of("deploy/example-edited"));
    scenario.restartOperator().assertRollouts(EDGE).assertDocumentsUnchanged();

    assertThat(dns.calls).isEmpty();
    assertThat(resource(TunnelBinding.class, "shop").get().status().observedGeneration())
        .isEqualTo(2);
    assertThat(events()).anyMatch(note -> note.contains("restart: ConfigMap edge"));
  }

  @Test
  void spellingDefaultsOutAndLeavingThemOutMeanTheSame() {
    String spelledOut =
        """
        [{kind: Service, name: prerender, spec: {fqdn: "", protocol: http, path: "", target: "",
          caPool: "", noTlsVerify: false, http2Origin: false, proxyAddress: 127.0.0.1, proxyPort: 0,
          proxyType: ""}}]""";
    for (String subjects : List.of(spelledOut, "[{name: prerender, spec: {}}]")) {
      Activity activity = scenario.applyYaml(binding("prerender", "edge", subjects));

      activity.assertRollouts().assertDocumentsUnchanged();
      assertThat(activity.writes())
          .singleElement()
          .matches(write -> write.path().endsWith("/status"));
    }
    assertThat(dns.calls).isEmpty();
  }

  @Test
  void scalingRollsNothing() {
    scenario.applyYaml(tunnel("edge", "", "replicas: 3")).assertRollouts();

    Deployment deployment = resource(Deployment.class, "edge").get();
    assertThat(deployment.getSpec().getReplicas()).isEqualTo(3);
    assertThat(deployment.getSpec().getTemplate().getMetadata().getLabels())
        .containsEntry("team", "web");
    assertThat(tunnelReady("edge").getObservedGeneration()).isEqualTo(2);
  }

  @Test
  void aPausedRestartWaitsAndShows() {
    scenario.applyYaml(tunnel("edge", "annotations: {hygiene.dev/pause-restarts: 'true'}", ""));
    scenario.apply(Path.of("deploy/example-edited/bindings.yaml")).assertRollouts();
    assertThat(tunnelReady("edge").getReason()).isEqualTo("Waiting");

    scenario.applyYaml(tunnel("edge", "", "")).assertRollouts(EDGE);
    assertThat(tunnelReady("edge").getStatus()).isEqualTo("True");
  }

  @Test
  void aDeletedChildComesBackWithoutARollout() {
    var rules = ingress("edge");
    resource(ConfigMap.class, "edge").delete();

    eventually(() -> assertThat(ingress("edge")).isEqualTo(rules));
    scenario.settle().assertRollouts();
  }
}

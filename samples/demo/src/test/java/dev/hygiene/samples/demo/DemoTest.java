package dev.hygiene.samples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.samples.demo.naive.NaiveTunnelOperator;
import dev.hygiene.test.ControlPlane;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class DemoTest {
  private final ByteArrayOutputStream output = new ByteArrayOutputStream();
  private final PrintStream out = new PrintStream(output, true, UTF_8);

  @Test
  void theNaiveOperatorsShowTheirFaultsAndTheHygienicOnesAreQuiet() {
    int code = Demo.run(Path.of(".."), out);

    assertThat(code).as(output.toString(UTF_8)).isZero();
    assertThat(output.toString(UTF_8))
        .containsPattern("Flux syncs +naive( +[1-9]\\d*){2} +0 +[1-9]\\d*\n +hygienic( +0){4}\n")
        .containsPattern("upgrades +naive( +[1-9]\\d*){4}\n +hygienic( +0){4}\n")
        .containsPattern("Flux syncs +plain JOSDK +[1-9]\\d* +0 +0\n +hygienic( +0){3}\n")
        .containsPattern("upgrades +plain JOSDK +[1-9]\\d* +0 +[1-9]\\d*\n +hygienic( +0){3}\n")
        .contains("Why the hygienic operator rolled: ConfigMap edge")
        .containsPattern(
            "image keeps flipping: .*another writer that is also named kustomize-controller")
        .containsPattern("naive +\\d{2,} writes and no end")
        .contains(".status.trackingId is not in the installed CRD")
        .contains(
            "roll: 1.", "stored 0 writes. Then the real run rolled: StatefulSet/events-kafka");
  }

  @Test
  void aNoisyOperatorInTheHygienicPlaceFailsTheDemo() {
    ControlPlane plane = ControlPlane.shared();
    Path deploy = Path.of("../tunnel-binding/deploy");
    plane.installCrds(deploy.resolve("crds"));
    var dns = new Run.CountingDns();
    Run run =
        Run.of(
            plane, deploy, 2, dns, (client, namespace) -> NaiveTunnelOperator.start(client, dns));

    int code =
        Demo.print(
            List.of(
                CompletableFuture.completedFuture(new Act("", run.failures("Deployment/edge")))),
            out);

    assertThat(code).isEqualTo(1);
    assertThat(output.toString(UTF_8))
        .contains("was not quiet", "raised a generation", "DNS provider was called");
  }

  @Test
  void anActThatBreaksOffFailsTheDemo() {
    int code =
        Demo.print(List.of(CompletableFuture.failedFuture(new AssertionError("no end"))), out);

    assertThat(code).isEqualTo(1);
    assertThat(output.toString(UTF_8)).contains("FAILED", "no end");
  }
}

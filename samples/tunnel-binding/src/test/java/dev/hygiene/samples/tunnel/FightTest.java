package dev.hygiene.samples.tunnel;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class FightTest extends RunningExample {
  @Test
  void aRivalIsNamedAndRepairsSlowDownButStillCome() {
    Instant start = Instant.now();
    for (int round = 0; round < 4; round++) {
      tamper();
      eventually(() -> assertThat(image()).isEqualTo("example.com/tunnel-connector:1.0"));
    }

    assertThat(Duration.between(start, Instant.now())).isGreaterThan(Duration.ofSeconds(20));
    assertThat(events()).anyMatch(note -> note.matches(".*image.*rival, kubectl-set.*"));
  }

  private void tamper() {
    resource(Deployment.class, "edge")
        .patch(
            new PatchContext.Builder()
                .withPatchType(PatchType.JSON)
                .withFieldManager("kubectl-set")
                .build(),
            """
            [{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "other:1"}]
            """);
  }

  private String image() {
    var template = resource(Deployment.class, "edge").get().getSpec().getTemplate();
    return template.getSpec().getContainers().get(0).getImage();
  }
}

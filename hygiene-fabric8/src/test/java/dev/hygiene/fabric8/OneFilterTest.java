package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.metadata.MetadataFilter;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * A restart hash that has no metadata filter of its own uses the one that the operator was built
 * with.
 */
class OneFilterTest extends OnRealServer {
  private static final MetadataFilter FILTER =
      MetadataFilter.gitOps().ignoreLabels("acme.io/*").keepLabels(Fixtures.STAMP);

  private final Hygiene filtering = operator().filter(FILTER).build();

  private static RestartHash.Builder hash(String key, String value) {
    return RestartHash.builder()
        .add(
            "worker",
            new PodTemplateSpecBuilder()
                .withNewMetadata()
                .addToLabels("app", "worker")
                .addToLabels(key, value)
                .endMetadata()
                .build());
  }

  private boolean rolls(Hygiene operator, RestartHash.Builder hash) {
    Object before = specOf(live(a.deployment()));
    operator.apply(a.deployment(), null, hash.build());
    return !before.equals(specOf(live(a.deployment())));
  }

  @Test
  void aLabelThatTheOperatorsFilterIgnoresDoesNotRoll() {
    filtering.apply(a.deployment(), null, hash("acme.io/build", "1").build());

    assertThat(
            writtenBy(
                () -> filtering.apply(a.deployment(), null, hash("acme.io/build", "2").build())))
        .isEmpty();
    assertThat(rolls(filtering, hash("tier", "gold"))).isTrue();
  }

  @Test
  void aKeyThatTheFilterKeepsRollsWhenItFirstAppears() {
    filtering.apply(a.deployment(), null, hash("app", "worker").build());

    assertThat(rolls(filtering, hash(Fixtures.STAMP, "1"))).isTrue();
  }

  @Test
  void switchingFromTheDefaultFilterToACustomOneDoesNotRoll() {
    hygiene.apply(a.deployment(), null, hash("acme.io/build", "1").build());

    assertThat(rolls(filtering, hash("acme.io/build", "1"))).isFalse();
    assertThat(rolls(filtering, hash("acme.io/build", "2"))).isFalse();
    assertThat(rolls(filtering, hash("tier", "gold"))).isTrue();
  }

  @Test
  void noLongerPassingTheFilterToTheHashRollsNothing() {
    filtering.apply(a.deployment(), null, hash("acme.io/build", "1").filter(FILTER).build());

    assertThat(rolls(filtering, hash("acme.io/build", "2"))).isFalse();
  }

  @Test
  void decideRecognisesAWorkloadAndAPodThatWereHashedWithTheOperatorsFilter() {
    var workload =
        filtering.apply(a.deployment(), null, hash("acme.io/build", "1").build()).resource();
    Pod pod =
        new PodBuilder()
            .withMetadata(workload.getSpec().getTemplate().getMetadata())
            .withSpec(workload.getSpec().getTemplate().getSpec())
            .build();

    for (HasMetadata live : List.of(workload, pod)) {
      assertThat(hash("acme.io/build", "2").build().decide(live).shouldRestart()).isFalse();
      assertThat(hash("tier", "gold").build().decide(live).shouldRestart()).isTrue();
    }
  }

  @Test
  void aCustomFilterAddsNothingToTheBaselineOfAHashOfConfigMapsOnly() {
    RestartHash hash = RestartHash.builder().add("config", a.config("{a: b}")).build();

    assertThat(
            filtering.apply(a.deployment(), null, hash).resource().getMetadata().getAnnotations())
        .isEqualTo(hash.annotations());
  }
}

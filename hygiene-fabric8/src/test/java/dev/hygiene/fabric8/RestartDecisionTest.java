package dev.hygiene.fabric8;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.restart.RestartDecision;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When an apply with a restart hash rolls a workload, and which reasons it gives. */
class RestartDecisionTest extends OnRealServer {
  private RestartHash.Builder hashOf(String data) {
    return RestartHash.builder().add("config", a.config(data));
  }

  private ApplyResult<Deployment> apply(RestartHash.Builder hash) {
    return restarted().apply(a.deployment(), null, hash.build());
  }

  private Deployment annotate(String key, String value) {
    return admin
        .resource(a.deployment())
        .edit(
            live ->
                new DeploymentBuilder(live)
                    .editMetadata()
                    .addToAnnotations(key, value)
                    .endMetadata()
                    .build());
  }

  @Test
  void aChangedInputIsNamedByDecideDriftAndApply() {
    var live = apply(hashOf("{a: b}")).resource();
    RestartHash changed = hashOf("{a: c}").build();
    var expected = new RestartDecision(List.of("ConfigMap config changed"), "");

    assertThat(hashOf("{a: b}").build().decide(live).shouldRestart()).isFalse();
    assertThat(changed.decide(live)).isEqualTo(expected);
    assertThat(hygiene.drift(a.deployment(), live, changed).restart()).isEqualTo(expected);
    assertThat(
            writtenBy(
                () ->
                    assertThat(hygiene.apply(a.deployment(), live, changed).restart())
                        .isEqualTo(expected)))
        .hasSize(1);
    assertThat(listener.restarts).containsExactly(expected);
    assertThat(live(live).getSpec().getTemplate().getMetadata().getAnnotations())
        .containsEntry(RestartFormat.HASH, changed.value());
  }

  @Test
  void anInputThatAppearsOrDisappearsRolls() {
    apply(hashOf("{a: b}"));

    assertThat(apply(hashOf("{a: b}").add("tls", a.secret("data: {}"))).restart().reasons())
        .containsExactly("Secret login was added");
    assertThat(apply(hashOf("{a: b}").add("tls", null)).restart().reasons())
        .containsExactly("input \"tls\" was removed");
  }

  @Test
  void addingOrRemovingAnInputMarkedAsIntroducedSkipsTheRollOnlyOnce() {
    var before = apply(hashOf("{a: b}").add("old", 1)).resource();

    var upgraded = apply(hashOf("{a: b}").add("new", "x").introduced("new", "old")).resource();
    assertThat(upgraded.getSpec().getTemplate()).isEqualTo(before.getSpec().getTemplate());

    assertThat(apply(hashOf("{a: b}").add("old", 1).introduced("new", "old")).restart().reasons())
        .hasSize(2);
    assertThat(live(before).getSpec().getTemplate())
        .as("although the inputs are the first ones again")
        .isNotEqualTo(before.getSpec().getTemplate());
  }

  @ParameterizedTest
  @CsvSource({"someone-else,false", "my-operator,true"})
  void atAdoptionAKeyMissingFromDesiredRollsOnlyIfWeHadAppliedIt(String writer, boolean rolls) {
    applyAs(MANAGER, a.config("{a: b}"));
    applyAs(writer, a.config("{a: b, extra: c}"));
    applyAs(MANAGER, a.deployment());

    hygiene.apply(a.config("{a: b}"));

    assertThat(
            hygiene.apply(a.deployment(), null, hashOf("{a: b}").build()).restart().shouldRestart())
        .isEqualTo(rolls);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void atAdoptionAConfigMapThatWeHadToCreateRollsUnlessItIsIntroduced(boolean introduced) {
    Instant created =
        Instant.parse(applyAs(MANAGER, a.deployment()).getMetadata().getCreationTimestamp());
    await().until(() -> Instant.now().isAfter(created.plusSeconds(1)));
    hygiene.apply(a.config("{a: b}"));

    var result =
        hygiene.apply(
            a.deployment(),
            null,
            (introduced ? hashOf("{a: b}").introduced("config") : hashOf("{a: b}")).build());

    assertThat(result.restart().reasons())
        .isEqualTo(introduced ? List.of() : List.of("ConfigMap config was added"));
  }

  @Test
  void addingADigestKeyDoesNotRollButChangingItDoes() {
    var plain = apply(hashOf("{a: b}")).resource();

    var keyed = apply(hashOf("{a: b}").key(new byte[16])).resource();

    assertThat(keyed.getSpec().getTemplate()).isEqualTo(plain.getSpec().getTemplate());
    assertThat(keyed.getMetadata().getAnnotations().get(RestartFormat.INPUTS))
        .isNotEqualTo(plain.getMetadata().getAnnotations().get(RestartFormat.INPUTS));
    assertThat(
            apply(hashOf("{a: b}").key("another key, just as long".getBytes(UTF_8)))
                .restart()
                .shouldRestart())
        .isTrue();
  }

  @Test
  void aBaselineInANewerFormatIsReplacedWithAWarningAndTheNextChangeRolls() {
    apply(hashOf("{a: b}"));
    patchAs(
        MANAGER,
        a.deployment(),
        "spec: {template: {metadata: {annotations: {hygiene.dev/restart-hash: 'v3:xyz'}}}}");
    var downgraded = annotate(RestartFormat.INPUTS, "v3:whatever a later release writes");

    assertThat(hashOf("{a: b}").build().decide(downgraded).shouldRestart()).isFalse();
    assertThat(apply(hashOf("{a: b}")).resource().getSpec().getTemplate())
        .isEqualTo(downgraded.getSpec().getTemplate());
    assertThat(listener.warnings).singleElement().asString().contains("later release");
    assertThat(writtenBy(() -> apply(hashOf("{a: b}")))).isEmpty();
    assertThat(apply(hashOf("{a: c}")).restart().shouldRestart()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "garbage", "v1:{", "v1:{\"inputs\":{\"config\":1}}"})
  void aMalformedBaselineRollsOnceUnlessTheTemplatesHashMatchesTheInputs(String malformed) {
    apply(hashOf("{a: b}"));
    annotate(RestartFormat.INPUTS, malformed);
    assertThat(apply(hashOf("{a: b}")).restart().shouldRestart()).isFalse();

    annotate(RestartFormat.INPUTS, malformed);
    assertThat(apply(hashOf("{a: c}")).restart().reasons())
        .singleElement()
        .asString()
        .contains(RestartFormat.INPUTS, "malformed");
    assertThat(writtenBy(() -> apply(hashOf("{a: c}")))).isEmpty();
  }

  @Test
  void aPauseHoldsBackInputAndTemplateChangesButNotScaling() {
    var before =
        hygiene
            .apply(
                a.deployment("env: [{name: A, value: a}], ports: [{containerPort: 80}]"),
                null,
                hashOf("{a: b}").build())
            .resource();
    var desired = Fixtures.scaled(Fixtures.withImage(a.deployment(), "app:2"), 3);
    RestartHash paused = hashOf("{a: c}").pausedBy(a.ownerWithPause(true)).build();

    var held = hygiene.apply(desired, before, paused);

    assertThat(held.resource().getSpec().getReplicas()).isEqualTo(3);
    assertThat(held.resource().getSpec().getTemplate()).isEqualTo(before.getSpec().getTemplate());
    assertThat(held.restart().isPending()).isTrue();
    assertThat(held.restart().toString())
        .contains("ConfigMap config changed", "containers[name=app].image");
    assertThat(held.rewritten()).isEmpty();
    assertThat(
            sentBy(
                () ->
                    assertThat(hygiene.apply(desired, held.resource(), paused).restart())
                        .isEqualTo(held.restart())))
        .isEmpty();
    assertThat(
            writtenBy(
                () ->
                    assertThat(
                            restarted()
                                .apply(desired, held.resource(), paused)
                                .restart()
                                .isPending())
                        .isTrue()))
        .isEmpty();

    var lifted = hygiene.apply(desired, held.resource(), hashOf("{a: c}").build());
    assertThat(lifted.restart().shouldRestart()).isTrue();
    assertThat(lifted.resource().getMetadata().getGeneration())
        .isEqualTo(held.resource().getMetadata().getGeneration() + 1);
  }

  @Test
  void aPendingRestartIsRecordedAndReportedOnce() {
    apply(hashOf("{a: b}"));
    RestartHash paused = hashOf("{a: c}").pausedBy(a.ownerWithPause(true)).build();
    var live = hygiene.apply(a.deployment(), null, paused).resource();

    assertThat(sentBy(() -> hygiene.apply(a.deployment(), live, paused))).isEmpty();
    hygiene.apply(
        a.deployment(), patchStatusAs("controller", live, "{observedGeneration: 1}"), paused);

    assertThat(listener.restarts)
        .containsExactly(
            new RestartDecision(List.of("ConfigMap config changed"), RestartDecision.PAUSED));
  }

  @Test
  void anEditRevertedDuringAPauseLeavesTheWorkloadUnchanged() {
    var before = apply(hashOf("{a: b}")).resource();
    apply(hashOf("{a: c}").pausedBy(a.ownerWithPause(true)));

    var after = apply(hashOf("{a: b}")).resource();

    assertThat(after.getSpec()).isEqualTo(before.getSpec());
    assertThat(after.getMetadata().getAnnotations())
        .isEqualTo(before.getMetadata().getAnnotations());
  }

  @Test
  void theDecisionForABarePodNamesTheTemplatePathsThatChanged() {
    PodTemplateSpec template = a.deployment().getSpec().getTemplate();
    Pod pod =
        new PodBuilder()
            .withNewMetadata()
            .withName("web-0")
            .withNamespace(namespace)
            .endMetadata()
            .withSpec(template.getSpec())
            .build();
    var live =
        hygiene.apply(pod, null, RestartHash.builder().add("pod", template).build()).resource();
    RestartHash stamped =
        RestartHash.builder()
            .add("pod", Fixtures.stamped(a.deployment(), "1").getSpec().getTemplate())
            .build();
    RestartHash changed =
        RestartHash.builder()
            .add("pod", a.deployment("args: [-v]").getSpec().getTemplate())
            .build();

    assertThat(stamped.decide(live).shouldRestart()).isFalse();
    assertThat(changed.decide(live).reasons())
        .containsExactly("pod template \"pod\" changed at .spec.containers[name=app].args");
    assertThat(hygiene.apply(pod, live, changed).restart().waitReason()).contains("bare pod");
    assertThat(changed.decide(live(pod)).shouldRestart())
        .as("until the operator has deleted the pod")
        .isTrue();
  }

  @Test
  void aPodOfAnAdoptedWorkloadIsOutdatedOnlyAfterARealChange() {
    Pod pod =
        new PodBuilder()
            .withMetadata(applyAs(MANAGER, a.deployment()).getSpec().getTemplate().getMetadata())
            .build();

    assertThat(
            hashOf("{a: b}")
                .build()
                .decide(apply(hashOf("{a: b}")).resource(), pod)
                .shouldRestart())
        .isFalse();
    var rolled = apply(hashOf("{a: c}")).resource();
    assertThat(hashOf("{a: c}").build().decide(rolled, pod).shouldRestart()).isTrue();

    Pod next = new PodBuilder().withMetadata(rolled.getSpec().getTemplate().getMetadata()).build();
    assertThat(hashOf("{a: c}").build().decide(rolled, next).shouldRestart()).isFalse();
    assertThat(hashOf("{a: c}").build().decide(next).shouldRestart()).isFalse();
    assertThat(hashOf("{a: d}").build().decide(next).shouldRestart()).isTrue();
  }

  @Test
  void aHashForAnObjectWithoutPodsIsRefused() {
    assertThatThrownBy(() -> hygiene.apply(a.config("{a: b}"), null, hashOf("{}").build()))
        .hasMessageContaining("/config has no pod template");
  }

  @Test
  void aPodWithAHashIsOutdatedOnceItsTemplateIsRolledBackToBeforeTheFirstHash() {
    Deployment adopted = applyAs(MANAGER, a.deployment());
    apply(hashOf("{a: b}"));
    var rolled = apply(hashOf("{a: c}")).resource();
    Pod pod = new PodBuilder().withMetadata(rolled.getSpec().getTemplate().getMetadata()).build();

    assertThat(hashOf("{a: b}").build().decide(adopted, pod).shouldRestart()).isTrue();
  }
}

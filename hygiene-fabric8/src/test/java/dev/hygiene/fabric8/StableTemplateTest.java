package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.restart.RestartDecision;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A pod template stays exactly as it is stored until it has a real change, so that other updates
 * roll no pods.
 */
class StableTemplateTest extends OnRealServer {
  private StatefulSet broker(int replicas, String storage, String commit) {
    StatefulSet broker = a.statefulSet(storage);
    broker.getSpec().setReplicas(replicas);
    if (commit != null) {
      broker.getSpec().getTemplate().getMetadata().getLabels().put(Fixtures.STAMP, commit);
      broker
          .getSpec()
          .getVolumeClaimTemplates()
          .get(0)
          .getMetadata()
          .setLabels(Map.of(Fixtures.STAMP, commit));
    }
    return broker;
  }

  @ParameterizedTest
  @CsvSource({"abc,def", "abc,", ",def"})
  void scalingLeavesPodAndClaimTemplatesAlone(String oldStamp, String newStamp) {
    var before = hygiene.apply(broker(1, "1Gi", oldStamp)).resource();
    var result = hygiene.apply(broker(3, "1073741824", newStamp));

    assertThat(paths(result.changes())).containsExactly(".spec.replicas");
    assertThat(result.restart()).isEqualTo(RestartDecision.NONE);
    assertThat(Fixtures.YAML.asJson(result.resource().getSpec().getTemplate()))
        .isEqualTo(Fixtures.YAML.asJson(before.getSpec().getTemplate()));
    assertThat(result.resource().getSpec().getVolumeClaimTemplates())
        .isEqualTo(before.getSpec().getVolumeClaimTemplates());
  }

  @Test
  void aRealRollDropsStampsFromThePodTemplateButNotFromClaimTemplates() {
    hygiene.apply(broker(1, "1Gi", "abc"));
    var desired = broker(1, "1Gi", null);
    desired.getSpec().getTemplate().getSpec().getContainers().get(0).setImage("app:2");

    var result = hygiene.apply(desired);

    assertThat(result.restart().reasons())
        .containsExactly("pod template changed at .spec.template.spec.containers[name=app].image");
    assertThat(result.resource().getSpec().getTemplate().getMetadata().getLabels())
        .containsOnlyKeys("app");
    assertThat(
            result.resource().getSpec().getVolumeClaimTemplates().get(0).getMetadata().getLabels())
        .containsEntry(Fixtures.STAMP, "abc");
  }

  @Test
  void claimTemplatesKeepTheirStampsAfterManagedFieldsAreCleared() {
    var before =
        patchAs(
            "cleaner",
            hygiene.apply(broker(1, "1Gi", "abc")).resource(),
            "metadata: {managedFields: [{}]}");

    var after = hygiene.apply(broker(1, "1Gi", null)).resource();

    assertThat(after.getSpec()).isEqualTo(before.getSpec());
  }

  @Test
  void aStaleCopyDoesNotBringAnOldStampBack() {
    var stale = hygiene.apply(Fixtures.stamped(a.deployment(), "1")).resource();
    var newer = restarted().apply(Fixtures.withImage(a.deployment(), "app:2")).resource();

    var after =
        hygiene
            .apply(Fixtures.scaled(Fixtures.withImage(a.deployment(), "app:2"), 2), stale)
            .resource();

    assertThat(after.getSpec().getTemplate()).isEqualTo(newer.getSpec().getTemplate());
  }

  @Test
  void kubectlRolloutRestartIsNeitherUndoneNorRepeated() {
    RestartHash hash = RestartHash.builder().add("config", "a").build();
    hygiene.apply(a.deployment(), null, hash);
    var restartedByHand =
        patchAs(
            "kubectl-rollout",
            a.deployment(),
            "spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: now}}}}");

    assertThat(sentBy(() -> restarted().apply(a.deployment(), restartedByHand, hash))).isEmpty();
    var scaled =
        hygiene.apply(Fixtures.scaled(a.deployment(), 2), restartedByHand, hash).resource();
    assertThat(scaled.getSpec().getTemplate()).isEqualTo(restartedByHand.getSpec().getTemplate());
  }

  @Test
  void aWebhookThatRewritesTheImageCausesNoRollAfterAnOperatorRestart() throws Exception {
    try (var unused = Webhook.mirroringImages(admin, namespace)) {
      var before = applyAs(MANAGER, Fixtures.stamped(a.deployment(), "1"));
      RestartHash hash = RestartHash.builder().add("config", "a").build();

      for (int start = 0; start < 2; start++) {
        var result = restarted().apply(a.deployment(), null, hash);
        assertThat(result.restart()).isEqualTo(RestartDecision.NONE);
        assertThat(result.resource().getSpec().getTemplate())
            .isEqualTo(before.getSpec().getTemplate());
      }
      var upgraded = restarted().apply(Fixtures.withImage(a.deployment(), "app:2"), null, hash);
      assertThat(upgraded.restart().shouldRestart()).isTrue();
      assertThat(Fixtures.container(upgraded.resource()).getImage())
          .isEqualTo(Webhook.MIRROR + "app:2");
    }
  }

  @Test
  void changingACronJobsScheduleAndStampLeavesItsJobTemplateAlone() {
    BiFunction<String, String, GenericKubernetesResource> job =
        (schedule, commit) ->
            a.generic(
                """
            {apiVersion: batch/v1, kind: CronJob, metadata: {name: backup}, spec: {schedule: '%s', jobTemplate: {spec: {template: {
              metadata: {labels: {%s: %s}}, spec: {restartPolicy: Never, containers: [{name: app, image: 'app:1'}]}}}}}}
            """
                    .formatted(schedule, Fixtures.STAMP, commit));
    var before = hygiene.apply(job.apply("@daily", "c1")).resource();

    var after = hygiene.apply(job.apply("@weekly", "c2")).resource();

    assertThat(after.<String>get("spec", "schedule")).isEqualTo("@weekly");
    assertThat(after.<Object>get("spec", "jobTemplate"))
        .isEqualTo(before.get("spec", "jobTemplate"));
  }

  @Test
  void aRestartHashSetOnTheTemplateByHandStillRolls() {
    Function<String, Deployment> hashed =
        value -> {
          var deployment = a.deployment();
          deployment
              .getSpec()
              .getTemplate()
              .getMetadata()
              .setAnnotations(
                  Map.of(
                      RestartFormat.HASH, RestartHash.builder().add("x", value).build().value()));
          return deployment;
        };
    hygiene.apply(hashed.apply("a"));

    assertThat(hygiene.apply(hashed.apply("b")).restart().shouldRestart()).isTrue();
  }
}

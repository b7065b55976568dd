package dev.hygiene.test;

import static dev.hygiene.test.Specimens.CLAIM;
import static dev.hygiene.test.Specimens.job;
import static dev.hygiene.test.Specimens.workload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.internal.ObjectNames;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The workloads' and Jobs' expected counts are those of Kubernetes 1.34.3 with a real kubelet. */
@ExtendWith(ScenarioExtension.class)
class PlayedControllersTest {
  private Scenario scenario;

  @BeforeEach
  void playTheControllers(Scenario scenario) {
    this.scenario = scenario.readyWorkloads();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Deployment  | {observedGeneration=1, replicas=2, unavailableReplicas=2, updatedReplicas=2} Available=False Progressing=False \
                      | {availableReplicas=2, observedGeneration=1, readyReplicas=2, replicas=2, updatedReplicas=2} Available=True Progressing=True \
                      | {availableReplicas=2, observedGeneration=2, readyReplicas=2, replicas=3, unavailableReplicas=1, updatedReplicas=1} Available=True Progressing=False
          StatefulSet | {currentReplicas=1, observedGeneration=1, replicas=1, updatedReplicas=1} \
                      | {availableReplicas=2, currentReplicas=2, observedGeneration=1, readyReplicas=2, replicas=2, updatedReplicas=2} \
                      | {availableReplicas=1, currentReplicas=1, observedGeneration=2, readyReplicas=1, replicas=2, updatedReplicas=1} between revisions
          DaemonSet   | {currentNumberScheduled=1, desiredNumberScheduled=1, numberUnavailable=1, observedGeneration=1, updatedNumberScheduled=1} \
                      | {currentNumberScheduled=1, desiredNumberScheduled=1, numberAvailable=1, numberReady=1, observedGeneration=1, updatedNumberScheduled=1} \
                      | {currentNumberScheduled=1, desiredNumberScheduled=1, numberUnavailable=1, observedGeneration=2, updatedNumberScheduled=1}
          """)
  void aHeldWorkloadGetsStuckOrReadyWhenTheTestSaysSo(
      String kind, String neverStarted, String ready, String stuckRoll) {
    String web = kind + "/web";
    scenario
        .hold(web)
        .applyYaml(workload(kind, "web", "v1") + "---\n" + workload(kind, "other", "v1"));
    assertThat(status(kind + "/other")).isEqualTo(ready);

    scenario.makeStuck(web);
    assertThat(status(web)).isEqualTo(neverStarted);
    scenario.makeReady(web);
    assertThat(status(web)).isEqualTo(ready);

    scenario.applyYaml(workload(kind, "web", "v2"));
    assertThat(status(web)).isEqualTo(stuckRoll.replace("Progressing=False", "Progressing=True"));
    scenario.makeStuck(web);
    assertThat(status(web)).isEqualTo(stuckRoll);
    scenario.makeReady(web);
    assertThat(status(web)).isEqualTo(ready.replace("Generation=1", "Generation=2"));
  }

  @Test
  void aHeldJobRunsUntilTheTestCompletesOrFailsIt() {
    String suspended = job("later").replace("spec: {template", "spec: {suspend: true, template");
    String indexed =
        job("many")
            .replace("spec: {template", "spec: {completionMode: Indexed, completions: 3, template");
    scenario
        .hold("Job/migrate-*")
        .applyYaml(String.join("\n", job("migrate-1"), job("migrate-2"), suspended, indexed));
    assertThat(status("Job/migrate-1")).isEqualTo("{active=1, ready=1}");
    assertThat(status("Job/later")).isEqualTo("{} Suspended=True");
    assertThat(status("Job/many")).isEqualTo("{succeeded=3} SuccessCriteriaMet=True Complete=True");

    scenario.failJob("migrate-1");
    scenario.completeJob("migrate-*");

    assertThat(status("Job/migrate-1")).isEqualTo("{failed=7} FailureTarget=True Failed=True");
    assertThat(status("Job/migrate-2")).startsWith("{succeeded=1} ").endsWith(" Complete=True");
    assertThatThrownBy(() -> scenario.completeJob("migrate-1"))
        .hasMessageContaining("There is no Job/migrate-1 whose status can be played");
  }

  @Test
  void claimsLoadBalancersAndPodsBecomeReadyToo() {
    scenario.applyYaml(
        """
        {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: LoadBalancer, ports: [{port: 80}]}}
        ---
        {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: a, image: a}]}}
        """
            + CLAIM);

    assertThat(statusOf("PersistentVolumeClaim/data")).containsEntry("phase", "Bound");
    assertThat(statusOf("Service/web").toString()).contains("ip=192.0.2.1");
    assertThat(status("Pod/web")).endsWith(" Ready=True");

    scenario.makeStuck("Pod/web");
    assertThat(statusOf("Pod/web").toString()).contains("CrashLoopBackOff");
  }

  @Test
  void aPauseOrAPartitionKeepsARollFromFinishing() {
    String both =
        workload("Deployment", "web", "v1") + "---\n" + workload("StatefulSet", "db", "v1");
    scenario.applyYaml(both);

    scenario.applyYaml(
        both.replace("name: v1", "name: v2")
            .replace("web}\nspec:", "web}\nspec:\n  paused: true")
            .replace(
                "db}\nspec:", "db}\nspec:\n  updateStrategy: {rollingUpdate: {partition: 1}}"));

    assertThat(status("Deployment/web")).doesNotContain("updated").endsWith("Progressing=Unknown");
    assertThat(status("StatefulSet/db"))
        .endsWith("readyReplicas=2, replicas=2, updatedReplicas=1} between revisions");
  }

  /** The status's counts that are not zero, and its conditions. */
  private String status(String name) {
    Map<String, Object> status = statusOf(name);
    Map<String, Object> counts = new TreeMap<>(status);
    counts.values().removeIf(value -> !(value instanceof Long count && count > 0));
    boolean rolling =
        !String.valueOf(status.get("currentRevision"))
            .equals(String.valueOf(status.get("updateRevision")));
    return counts
        + Trees.list(status.get("conditions")).stream()
            .map(one -> " " + Trees.get(one, "type") + "=" + Trees.get(one, "status"))
            .collect(Collectors.joining())
        + (rolling ? " between revisions" : "");
  }

  private Map<String, Object> statusOf(String name) {
    return scenario.objects().stream()
        .filter(object -> ObjectNames.of(object).equals(name))
        .map(object -> Trees.map(object.get("status")))
        .findFirst()
        .orElseThrow();
  }
}

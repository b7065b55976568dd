package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing is pruned while a pod needs it in order to start. */
class InUseTest extends WithOwner {
  private static final String ROLLING =
      "replicas: 2, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1";
  private static final String DONE =
      "replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1";

  private HasMetadata workload(String kind, String pod) {
    return a.generic(
        "{apiVersion: apps/v1, kind: %s, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}], %s}}}}"
            .formatted(kind, pod));
  }

  private HasMetadata mounting(String kind, String config) {
    return workload(kind, "volumes: [{name: v, configMap: {name: %s}}]".formatted(config));
  }

  private HasMetadata object(String kind, String name) {
    return kind.equals("PersistentVolumeClaim")
        ? named(name, claim())
        : a.generic("{apiVersion: v1, kind: %s, metadata: {name: %s}}".formatted(kind, name));
  }

  private HasMetadata config(String name) {
    return object("ConfigMap", name);
  }

  /** Writes the status as the workload's controller would, with these pod counts. */
  private void setStatus(HasMetadata workload, String counts) {
    patchStatusAs(
        "controller",
        workload,
        "{observedGeneration: %d, %s}"
            .formatted(live(workload).getMetadata().getGeneration(), counts));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ServiceAccount        | serviceAccountName: %s
      Secret                | imagePullSecrets: [{name: %s}]
      Secret                | volumes: [{name: v, csi: {driver: d, nodePublishSecretRef: {name: %s}}}]
      Secret                | volumes: [{name: v, azureFile: {shareName: s, secretName: %s}}]
      Secret                | volumes: [{name: v, flexVolume: {driver: d, secretRef: {name: %s}}}]
      Secret                | initContainers: [{name: i, image: i, envFrom: [{secretRef: {name: %s}}]}]
      ConfigMap             | volumes: [{name: v, projected: {sources: [{configMap: {name: %s}}]}}]
      PersistentVolumeClaim | volumes: [{name: v, persistentVolumeClaim: {claimName: %s}}]
      """)
  void anObjectThatOldPodsNeedIsKeptUntilTheRollFinishesAcrossOperatorRestarts(
      String kind, String pod) {
    Supplier<Hygiene> start = () -> operator().alsoPrune(object -> true).build();
    HasMetadata web = workload("Deployment", pod.formatted("old"));
    reconcile(start.get(), web, object(kind, "old"), object(kind, "unused"));
    setStatus(web, DONE);

    reconcile(start.get(), web);
    assertThat(List.of(object(kind, "old"), object(kind, "unused")))
        .map(this::exists)
        .containsExactly(true, false);

    Supplier<ChildrenResult> pass =
        () ->
            reconcile(
                start.get(), workload("Deployment", pod.formatted("new")), object(kind, "new"));
    assertThat(pass.get().unlisted()).noneMatch(ChildrenResult.Unlisted::deleted);
    setStatus(web, ROLLING);
    assertThat(pass.get().unlisted())
        .singleElement()
        .asString()
        .contains("old kept", "has not finished its roll");

    setStatus(web, DONE);
    assertThat(pass.get().unlisted()).singleElement().asString().contains("old deleted");
    assertThat(exists(object(kind, "old"))).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Deployment  | replicas: 1, updatedReplicas: 1, availableReplicas: 0, readyReplicas: 0 | availableReplicas: 1, readyReplicas: 1
      StatefulSet | replicas: 1, readyReplicas: 1, updatedReplicas: 0 | updatedReplicas: 1
      DaemonSet   | desiredNumberScheduled: 2, currentNumberScheduled: 2, numberAvailable: 2, updatedNumberScheduled: 1 | updatedNumberScheduled: 2
      """)
  void pruningWaitsUntilTheStatusOfEachWorkloadKindShowsAFinishedRoll(
      String kind, String unfinished, String finished) {
    reconcile(mounting(kind, "one"), config("one"));
    setStatus(mounting(kind, "one"), unfinished);
    reconcile(mounting(kind, "two"), config("two"));
    setStatus(mounting(kind, "two"), unfinished);
    reconcile(mounting(kind, "three"), config("three"));
    setStatus(mounting(kind, "three"), unfinished);

    assertThat(reconcile(mounting(kind, "three"), config("three")).unlisted())
        .hasSize(2)
        .noneMatch(ChildrenResult.Unlisted::deleted);
    setStatus(mounting(kind, "three"), finished);
    assertThat(reconcile(mounting(kind, "three"), config("three")).unlisted())
        .hasSize(2)
        .allMatch(ChildrenResult.Unlisted::deleted);
  }

  @Test
  void aStaleFinishedStatusPrunesNothingAndWaitingForTheRollSendsNoRequest() {
    reconcile(mounting("Deployment", "one"), config("one"));
    setStatus(a.deployment(), DONE);
    var deployments = new LaggingCache<>(admin, namespace, Deployment.class);
    var configMaps = new LaggingCache<>(admin, namespace, ConfigMap.class);
    reconcile(mounting("Deployment", "two"), config("two"));
    setStatus(a.deployment(), DONE);
    List.of(deployments, configMaps).forEach(LaggingCache::catchUp);
    setStatus(a.deployment(), ROLLING);
    Hygiene cached = operator().cache(deployments).cache(configMaps).build();
    Runnable pass = () -> reconcile(cached, mounting("Deployment", "two"), config("two"));

    pass.run();
    assertThat(exists(config("one"))).isTrue();

    deployments.catchUp();
    assertThat(sentBy(pass)).isEmpty();
  }

  @Test
  void theImagePullSecretOfAServiceAccountInUseIsNotPruned() {
    HasMetadata account =
        a.of(ServiceAccount.class, "{metadata: {name: web}, imagePullSecrets: [{name: registry}]}");
    HasMetadata web = workload("Deployment", "serviceAccountName: web");
    reconcile(web, account, object("Secret", "registry"));

    assertThat(reconcile(web).unlisted()).hasSize(2).noneMatch(ChildrenResult.Unlisted::deleted);
    assertThat(methodsAndPaths(writtenBy(this::reconcile)))
        .startsWith(
            "DELETE deployments/web", "DELETE serviceaccounts/web", "DELETE secrets/registry");
  }

  @Test
  void aConfigMapIsKeptWhileAFinalizerHoldsThePrunedWorkloadThatMountsIt() {
    reconcile(mounting("Deployment", "one"), config("one"));
    patchAs("backup", a.deployment(), "metadata: {finalizers: [example.com/hold]}");

    reconcile();
    reconcile(restarted());
    assertThat(exists(config("one"))).isTrue();

    patchAs("backup", a.deployment(), "metadata: {finalizers: null}");
    reconcile();
    assertThat(exists(config("one"))).isFalse();
  }

  @Test
  void aClaimThatAStatefulSetsPodUsesThroughAClaimTemplateIsNotPruned() {
    Hygiene pruningAll = operator().alsoPrune(object -> true).build();
    reconcile(
        pruningAll,
        a.statefulSet("1Gi"),
        named("data-web-0", claim()),
        named("data-web-1", claim()));

    assertThat(reconcile(pruningAll, a.statefulSet("1Gi")).unlisted())
        .map(ChildrenResult.Unlisted::deleted)
        .containsExactly(false, true);
  }
}

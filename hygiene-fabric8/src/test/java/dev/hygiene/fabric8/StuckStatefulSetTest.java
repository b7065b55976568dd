package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The StatefulSet controller never replaces an unready pod of a broken revision, so the roll stays
 * stuck even after the template is fixed. The option {@code deleteStuckPods} deletes that pod.
 */
class StuckStatefulSetTest extends WithPods {
  private final StatefulSet db = a.of(StatefulSet.class, Fixtures.workload("replicas: 2,", ""));
  private final Hygiene deleting = operator().deleteStuckPods(set -> true).build();

  private Pod pod(String name, String revision, boolean ready) {
    Pod pod = startPod(db, name);
    patchAs(
        "controller",
        pod,
        "metadata: {labels: {controller-revision-hash: %s}}".formatted(revision));
    return patchStatusAs(
        "kubelet",
        pod,
        "{conditions: [{type: Ready, status: '%s'}]}".formatted(ready ? "True" : "False"));
  }

  @BeforeEach
  void beginARoll() {
    reconcile(db);
    patchStatusAs(
        "controller",
        db,
        "{observedGeneration: 1, replicas: 2, readyReplicas: 1, updateRevision: mended}");
  }

  @Test
  void byDefaultAWarningNamesTheStuckPodAndSaysToDeleteIt() {
    pod("web-0", "good", true);
    Pod broken = pod("web-1", "broken", false);
    reconcile(db);
    reconcile(db);

    assertThat(listener.warnings).singleElement().asString().contains("web-1", "Delete that pod");
    assertThat(exists(broken)).isTrue();
  }

  @Test
  void deleteStuckPodsDeletesOnlyTheStuckPodAndOnlyOnce() {
    Pod good = pod("web-0", "good", true);
    Pod broken = pod("web-1", "broken", false);
    reconcile(deleting, db);
    assertThat(List.of(good, broken)).map(this::exists).containsExactly(true, false);
    assertThat(listener.deletions).singleElement().asString().contains("outdated and not ready");

    Pod again = pod("web-1", "broken", false);
    reconcile(deleting, db);
    assertThat(exists(again)).isTrue();
  }

  @Test
  void noPodIsDeletedWhileAnUpdatedPodIsNotReady() {
    List<Pod> pods = List.of(pod("web-0", "good", false), pod("web-1", "mended", false));
    reconcile(deleting, db);

    assertThat(pods).allMatch(this::exists);
    assertThat(listener.warnings).isEmpty();
  }

  @Test
  void aPodThatBecomesReadyJustBeforeTheDeleteIsKept() {
    Pod broken = pod("web-1", "broken", false);
    try (KubernetesClient racing =
        clientWith(
            request -> {
              if (request.method().equals("DELETE")) {
                patchStatusAs("kubelet", broken, "{conditions: [{type: Ready, status: 'True'}]}");
              }
            })) {
      reconcile(Hygiene.builder(racing, MANAGER).deleteStuckPods(set -> true).build(), db);
    }

    assertThat(exists(broken)).isTrue();
  }
}

package dev.hygiene.fabric8;

import static org.awaitility.Awaitility.await;

import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * The base class for tests that need pods. It writes the Pod objects and statuses that a workload's
 * controller and the kubelet would write.
 */
abstract class WithPods extends WithOwner {
  static final String READS_LOGIN =
      "env: [{name: P, valueFrom: {secretKeyRef: {name: login, key: used}}}]";

  /**
   * Creates a pod from the workload's stored template, and marks all its containers as started now.
   */
  final Pod startPod(HasMetadata workload, String name) {
    Object template = Trees.get(Models.DEFAULT.tree(live(workload)), "spec", "template");
    Pod pod = Fixtures.YAML.convertValue(template, Pod.class);
    pod.getMetadata().setName(name);
    pod.getMetadata().setNamespace(namespace);
    controlledBy(live(workload), pod);
    Pod created = admin.resource(pod).create();
    created
        .getSpec()
        .getContainers()
        .forEach(container -> startContainer(created, container.getName()));
    return live(created);
  }

  final void startContainer(Pod pod, String container) {
    Pod stored = live(pod);
    List<ContainerStatus> statuses = stored.getStatus().getContainerStatuses();
    statuses.removeIf(status -> status.getName().equals(container));
    statuses.add(
        Fixtures.YAML.unmarshal(
            Fixtures.json(
                "{name: %s, state: {running: {startedAt: '%s'}}}"
                    .formatted(container, Instant.now().truncatedTo(ChronoUnit.SECONDS))),
            ContainerStatus.class));
    admin.resource(stored).updateStatus();
  }

  /**
   * Timestamps have one-second precision, so a step counts as later only if it is in a later
   * second.
   */
  final void awaitNextSecond() {
    long second = Instant.now().getEpochSecond();
    await()
        .pollInterval(Duration.ofMillis(20))
        .until(() -> Instant.now().getEpochSecond() > second);
    now.set(Instant.now());
  }

  /**
   * Writes the status of a one-replica workload whose roll has finished, or still has an old pod.
   */
  final void setRolloutStatus(HasMetadata workload, boolean rolledOut) {
    patchStatusAs(
        "controller",
        workload,
        "{observedGeneration: %d, replicas: %d, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}"
            .formatted(live(workload).getMetadata().getGeneration(), rolledOut ? 1 : 2));
  }

  final String baselineOf(HasMetadata workload) {
    return live(workload).getMetadata().getAnnotations().get(RestartFormat.INPUTS);
  }

  static List<String> podListRequests(List<RequestLog.Request> requests) {
    return requests.stream()
        .map(RequestLog.Request::path)
        .filter(path -> path.endsWith("/pods"))
        .toList();
  }
}

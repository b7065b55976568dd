package dev.hygiene.core.internal.ready;

import dev.hygiene.core.internal.restart.RolloutStatus;
import dev.hygiene.core.internal.tree.Trees;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The rules of readiness for the built-in kinds. */
final class BuiltInReadiness {
  private static final String PODS_NOT_READY =
      "has pods that are not ready. If that lasts, see their events and logs.";

  /** The reasons for which a container waits that the kubelet cannot end by itself. */
  private static final Set<String> STUCK_CONTAINER =
      Set.of(
          "CrashLoopBackOff", "ImagePullBackOff", "InvalidImageName", "CreateContainerConfigError");

  private static final Map<String, Function<Status, Verdict>> RULES =
      Map.ofEntries(
          Map.entry("Deployment.apps", observed(BuiltInReadiness::deployment)),
          Map.entry("StatefulSet.apps", observed(BuiltInReadiness::statefulSet)),
          Map.entry("DaemonSet.apps", observed(BuiltInReadiness::rollout)),
          Map.entry("ReplicaSet.apps", observed(BuiltInReadiness::replicaSet)),
          Map.entry("ReplicationController", observed(BuiltInReadiness::replicaSet)),
          Map.entry("Job.batch", BuiltInReadiness::job),
          Map.entry("Pod", BuiltInReadiness::pod),
          Map.entry("PersistentVolumeClaim", BuiltInReadiness::claim),
          Map.entry("Service", BuiltInReadiness::service),
          Map.entry("CustomResourceDefinition.apiextensions.k8s.io", BuiltInReadiness::definition),
          Map.entry("APIService.apiregistration.k8s.io", BuiltInReadiness::apiService));

  private BuiltInReadiness() {}

  static Verdict of(Status status) {
    return RULES
        .getOrDefault(status.ref().apiKind().withGroup(), BuiltInReadiness::anyOther)
        .apply(status);
  }

  /** A kind without a rule is ready unless its status names an earlier generation. */
  private static Verdict anyOther(Status status) {
    return status.isBehind(status.get()) ? status.unobserved() : Verdict.READY;
  }

  /** A workload's counts mean nothing until its controller has seen the present generation. */
  private static Function<Status, Verdict> observed(Function<Status, Verdict> rule) {
    return status ->
        status.count("observedGeneration") < status.copy().generation()
            ? status.unobserved()
            : rule.apply(status);
  }

  private static Verdict deployment(Status status) {
    Verdict rollout = rollout(status);
    if (rollout.isReady()) {
      return rollout;
    }
    if (RolloutStatus.hasMissedDeadline(status.copy())) {
      return status.stuck(
          "is stuck: its rollout has passed its deadline. See its new pods, and mend or take back the last change.");
    }
    if (status.is("ReplicaFailure")) {
      return cannotCreatePods(status);
    }
    return Boolean.TRUE.equals(status.spec("paused"))
        ? Verdict.State.WAITING.of(status.ref(), "is paused. Run kubectl rollout resume.")
        : rollout;
  }

  private static Verdict statefulSet(Status status) {
    long wanted = RolloutStatus.count(status.spec("replicas"));
    long partition =
        RolloutStatus.count(status.spec("updateStrategy", "rollingUpdate", "partition"));
    // The pods below a partition keep the old template on purpose.
    boolean atPartition = partition > 0 && status.count("updatedReplicas") >= wanted - partition;
    Verdict rollout =
        atPartition
            ? status.readyIf(
                status.count("readyReplicas") >= wanted && status.count("replicas") <= wanted,
                PODS_NOT_READY)
            : rollout(status);
    return rollout.isReady() && RolloutStatus.count(status.spec("minReadySeconds")) > 0
        ? status.readyIf(status.count("availableReplicas") >= wanted, PODS_NOT_READY)
        : rollout;
  }

  /** For any workload whose status counts its updated pods. */
  static Verdict rollout(Status status) {
    if (RolloutStatus.isSettled(status.ref().apiKind(), status.copy().content(true))) {
      return Verdict.READY;
    }
    return RolloutStatus.hasOldPods(status.copy())
        ? withOldPods(status)
        : status.progressing(PODS_NOT_READY);
  }

  static Verdict withOldPods(Status status) {
    return "OnDelete".equals(status.spec("updateStrategy", "type"))
        ? Verdict.State.WAITING.of(
            status.ref(),
            "has pods of an earlier template, and its update strategy is OnDelete. Delete them.")
        : status.progressing("is rolling out. If that lasts, see the events and logs of its pods.");
  }

  private static Verdict replicaSet(Status status) {
    long wanted = RolloutStatus.count(status.spec("replicas"));
    return status.is("ReplicaFailure")
        ? cannotCreatePods(status)
        : status.readyIf(
            status.count("availableReplicas") >= wanted && status.count("replicas") <= wanted,
            PODS_NOT_READY);
  }

  private static Verdict cannotCreatePods(Status status) {
    return status.stuck(
        "is stuck: its pods are refused"
            + status.reasonOf("ReplicaFailure")
            + ". Its condition ReplicaFailure says why.");
  }

  private static Verdict job(Status status) {
    for (String failure : List.of("Failed", "FailureTarget")) {
      if (status.is(failure)) {
        return status.stuck(
            "has failed"
                + status.reasonOf(failure)
                + ". See the logs of its pods, and delete it to run it again.");
      }
    }
    return !status.is("Complete") && Boolean.TRUE.equals(status.spec("suspend"))
        ? Verdict.State.WAITING.of(status.ref(), "is suspended. Set .spec.suspend to false.")
        : status.readyIf(
            status.is("Complete"),
            "has not completed. If that lasts, see the events and logs of its pods.");
  }

  private static Verdict pod(Status status) {
    // Servers before 1.34 put no observedGeneration into a pod's status.
    if (status.justChanged() || status.isBehind(status.get())) {
      return status.unobserved();
    }
    if ("Failed".equals(status.get("phase"))) {
      return status.stuck("has failed. See its logs, and delete it to run it again.");
    }
    for (String containers : List.of("initContainerStatuses", "containerStatuses")) {
      for (Object container : Trees.list(status.get(containers))) {
        if (Trees.get(container, "state", "waiting", "reason") instanceof String reason
            && STUCK_CONTAINER.contains(reason)) {
          return status.stuck("is stuck (" + reason + "). See its events and logs.");
        }
      }
    }
    return status.readyIf(
        status.is("Ready") || "Succeeded".equals(status.get("phase")),
        "is not ready. If that lasts, see its events and logs.");
  }

  private static Verdict claim(Status status) {
    return "Lost".equals(status.get("phase"))
        ? status.stuck("has lost its volume. Restore the volume.")
        : status.readyIf(
            "Bound".equals(status.get("phase")),
            "is not bound. If that lasts, see its events and its storage class.");
  }

  private static Verdict service(Status status) {
    return status.readyIf(
        !"LoadBalancer".equals(status.spec("type"))
            || !Trees.list(status.get("loadBalancer", "ingress")).isEmpty(),
        "has no external address. If that lasts, check that the cluster provides load balancers.");
  }

  private static Verdict definition(Status status) {
    return "False".equals(status.condition("NamesAccepted").get("status"))
        ? status.stuck(
            "has names that are taken" + status.reasonOf("NamesAccepted") + ". Choose others.")
        : status.readyIf(status.is("Established"), "is not established yet.");
  }

  private static Verdict apiService(Status status) {
    return status.readyIf(
        status.is("Available"),
        "is not available" + status.reasonOf("Available") + ". If that lasts, check its Service.");
  }
}

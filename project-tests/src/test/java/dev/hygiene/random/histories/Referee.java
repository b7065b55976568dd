package dev.hygiene.random.histories;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.error.ForeignObjectException;
import dev.hygiene.random.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets the operator act, and throws a {@link Fault} as soon as it breaks the promise. */
final class Referee {
  private static final Object RECREATE = Map.of("type", "Recreate");
  private static final Object ROLLING_UPDATE =
      Map.of(
          "type",
          "RollingUpdate",
          "rollingUpdate",
          Map.of("maxSurge", "25%", "maxUnavailable", "25%"));

  private final Cluster cluster;
  private final Wishes wishes;
  private final WishedTemplate wished;
  private final Operator operator;
  private final Connection connection;
  private final Others others;
  private final Restarts restarts;
  private final Tally tally;

  /** Whether the reconcile that is running began with informers that had caught up. */
  private boolean informed;

  Referee(
      Cluster cluster,
      Wishes wishes,
      WishedTemplate wished,
      Operator operator,
      Connection connection,
      Others others,
      Restarts restarts,
      Tally tally) {
    this.tally = tally;
    this.cluster = cluster;
    this.wishes = wishes;
    this.wished = wished;
    this.operator = operator;
    this.connection = connection;
    this.others = others;
    this.restarts = restarts;
  }

  /** One reconcile of the present state must mend everything that no wait holds back. */
  void reconcileInformed(boolean passOn) {
    if (operator.hasPolicies()) {
      // Each change is debounced for one pass.
      cluster.deliver(true);
      reconcile(Action.RECONCILE, passOn);
    }
    cluster.deliver(true);
    informed = true;
    try {
      reconcile(Action.RECONCILE, passOn);
    } finally {
      informed = false;
    }
    requireObjectsAsWished();
    if (!wishes.holdsRolls()) {
      wished.require();
      restarts.requirePodsAsWished();
    }
  }

  /** One reconcile, in the form that the action names. */
  void reconcile(Action form, boolean passOn) {
    if (!cluster.primary.isCached()) {
      return;
    }
    watch(() -> operator.reconcilePrimary(passOn), cluster.primary);
    if (operator.makesOneCall()) {
      reconcileWorkload(true, this::reconcileChildren);
      return;
    }
    watch(operator::recordBaseline, cluster.workload);
    watch(operator::reconcileConfig, cluster.config);
    // Without a hash there is no pause, and a workload that is created has nothing to go by.
    boolean unhashed =
        form == Action.RECONCILE_UNHASHED && !wishes.holdsRolls() && cluster.workload.exists();
    if (form == Action.RECONCILE || unhashed) {
      reconcileWorkload(!unhashed, () -> operator.reconcileWorkload(!unhashed));
    }
  }

  void reconcileOtherOwner() {
    if (cluster.config.exists()) {
      try {
        watch(operator::reconcileOtherOwner, cluster.config);
      } catch (ForeignObjectException refused) {
        return;
      }
      throw new Fault("Another owner has taken the child");
    }
  }

  void restartOperator() {
    operator.restart();
    restarts.forgot();
    cluster.deliver(true);
  }

  /** Once everything is mended, there must be silence. */
  void settle() {
    wishes.paused = false;
    wishes.windowClosed = false;
    wishes.siblingRolls = false;
    cluster.showSibling(false);
    reconcileInformed(true);

    int writes = connection.writes();
    reconcile(Action.RECONCILE, false);
    Fault.unless(0, connection.writes() - writes, "Further writes, while the informers lag");
    cluster.deliver(true);
    reconcile(Action.RECONCILE, false);
    Fault.unless(0, connection.writes() - writes, "Further writes, once they have caught up");
    restartOperator();
    reconcile(Action.RECONCILE, false);
    Fault.unless(0, connection.writes() - writes, "Further writes, after a restart");
  }

  private void requireObjectsAsWished() {
    Fault.unless(wishes.config, cluster.config.get("data", "mode"), "The ConfigMap");
    // That of an earlier primary is the garbage collector's business.
    boolean owned =
        String.valueOf(cluster.spare.get("metadata", "ownerReferences"))
            .contains(String.valueOf(cluster.primary.get("metadata", "uid")));
    Fault.unless(
        wishes.spare, owned && !others.hasReplacedSpare(), "Whether the spare child exists");
    Fault.unless(wishes.replicas, cluster.pods.running().size(), "The number of pods");
    if (!cluster.isOnDelete()) {
      Fault.unless(
          wishes.strategy.equals("Recreate") ? RECREATE : ROLLING_UPDATE,
          cluster.workload.get("spec", "strategy"),
          "The strategy");
    }
    Fault.unless(
        wishes.marked,
        Trees.list(cluster.primary.get("metadata", "finalizers")).contains(Operator.MARK),
        "Whether the finalizer is there");
    Fault.unless(
        wishes.marked ? "yes" : null,
        cluster.primary.get("metadata", "labels", Operator.MARK),
        "The label");
    for (String type : List.of(Operator.READY, Operator.DEGRADED)) {
      Fault.unless(
          wishes.conditions.get(type), cluster.conditions().get(type), "The condition " + type);
    }
  }

  /** Pods may start between any two of the call's writes. */
  private ApplyResult<HasMetadata> reconcileChildren() {
    Runnable follow =
        () -> {
          cluster.all().forEach(Watched::refresh);
          cluster.pods.sync();
          restarts.observe();
        };
    connection.beforeEachWrite(follow);
    try {
      return operator.reconcileChildren();
    } finally {
      connection.beforeEachWrite(() -> {});
      follow.run();
    }
  }

  private void reconcileWorkload(boolean hashed, Supplier<ApplyResult<HasMetadata>> apply) {
    Object template = cluster.template().tree();
    Restarts.RollVerdict verdict = restarts.verdictOnRoll(informed);
    boolean informersLag = cluster.all().stream().anyMatch(Watched::isInformerBehind);
    List<ApplyResult<HasMetadata>> answered = new ArrayList<>();
    try {
      watch(() -> answered.add(apply.get()), cluster.workload);
    } catch (KubernetesClientException e) {
      connection.rethrowUnlessLost(e);
    }

    boolean rolled = !Objects.equals(template, cluster.template().tree());
    if (rolled && template != null) {
      Fault.unless(false, wishes.holdsRolls(), "Whether the pods restart while they must wait");
      restarts.judgeRoll(verdict, answered);
    }
    if (rolled && hashed) {
      restarts.rolled(!answered.isEmpty());
    }
    for (ApplyResult<HasMetadata> result : answered) {
      if (!result.reason().isEmpty() || result.outcome() == Outcome.GONE) {
        // The only valid reason is an outdated copy, such as one of an owner that has been deleted.
        if (!informersLag) {
          throw new Fault(
              "The workload is not applied, though the informers are current: " + result);
        }
        tally.excused(Tally.Excuse.INFORMERS_LAG);
        continue;
      }
      if (informed) {
        wished.applied();
      }
      // In a list of children, an OnDelete workload's restart is pending until its pods are gone.
      boolean manual = cluster.isOnDelete() && operator.makesOneCall();
      Fault.unless(
          rolled && template != null && !manual,
          result.restart().shouldRestart(),
          "Whether the result reports a restart");
      if (informed && wishes.holdsRolls() && !cluster.isOnDelete() && restarts.hasOutdatedPod()) {
        Fault.unless(true, result.restart().isPending(), "Whether the result reports the wait");
      }
      if (hashed) {
        restarts.applied(informed && !wishes.holdsRolls());
        cluster.pods.deleteIfOnDelete(pod -> isToBeDeleted(result.resource(), pod));
      }
    }
  }

  private boolean isToBeDeleted(HasMetadata applied, Pods.Pod pod) {
    boolean outdated = operator.isOutdated(applied, pod);
    if (outdated && pod.template().equals(cluster.template().tree())) {
      if (!others.hasUnseenRollback()) {
        throw new Fault("The operator deletes a pod that is up to date");
      }
      tally.excused(Tally.Excuse.UNDO_NOT_DELIVERED);
    }
    return outdated;
  }

  /** Runs a call that writes to one object, and must lose nothing that others wrote. */
  private void watch(Runnable call, Watched object) {
    Map<String, @Nullable Object> before = others.belongings();
    int writes = connection.writes();
    int workloadVersions = cluster.workload.count();
    try {
      call.run();
    } finally {
      if (connection.writes() > writes) {
        object.refresh();
        cluster.pods.sync();
        restarts.observe();
      }
      if (cluster.workload.count() != workloadVersions) {
        restarts.operatorWroteWorkload();
      }
    }
    Fault.unless(before, others.belongings(), "What others wrote");
  }
}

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

/**
 * Runs the operator's reconciles, and throws a {@link Fault} as soon as one does something wrong.
 *
 * <p>There are three levels of checks. No call may lose what others wrote, or roll pods without a
 * reason. A reconcile whose informers have caught up must also leave everything as wanted. At the
 * end of a history, further reconciles must write nothing.
 *
 * <p>For example, the user changes the config from "a" to "b". A reconcile with lagging informers
 * may do nothing. Once they have caught up, one reconcile must store "b" and roll the pods, unless
 * restarts are paused.
 */
final class Referee {
  private static final Object RECREATE = Map.of("type", "Recreate");
  private static final Object ROLLING_UPDATE =
      Map.of(
          "type",
          "RollingUpdate",
          "rollingUpdate",
          Map.of("maxSurge", "25%", "maxUnavailable", "25%"));

  private final Cluster cluster;
  private final WantedState wanted;
  private final TemplateReferee templates;
  private final ConditionsReferee conditions;
  private final Operator operator;
  private final Connection connection;
  private final OtherWriters others;
  private final RestartReferee restarts;
  private final Tally tally;

  /** Whether the reconcile that is running began with informers that had caught up. */
  private boolean informersCurrent;

  Referee(
      Cluster cluster,
      WantedState wanted,
      TemplateReferee templates,
      ConditionsReferee conditions,
      Operator operator,
      Connection connection,
      OtherWriters others,
      RestartReferee restarts,
      Tally tally) {
    this.tally = tally;
    this.cluster = cluster;
    this.wanted = wanted;
    this.templates = templates;
    this.conditions = conditions;
    this.operator = operator;
    this.connection = connection;
    this.others = others;
    this.restarts = restarts;
  }

  /**
   * Lets the informers catch up and reconciles. That must fix everything, except for a roll that a
   * pause or a policy delays.
   */
  void catchUpAndReconcile(boolean chainResults) {
    if (operator.hasPolicies()) {
      // Each change is debounced for one pass.
      cluster.deliver(true);
      reconcile(Action.RECONCILE, chainResults);
    }
    cluster.deliver(true);
    informersCurrent = true;
    try {
      reconcile(Action.RECONCILE, chainResults);
    } finally {
      informersCurrent = false;
    }
    requireObjectsAsWanted();
    if (!wanted.holdsRolls()) {
      templates.require();
      restarts.requirePodsAsWanted();
    }
  }

  /** Reconciles once: fully, only up to the ConfigMap, or without a hash, as the action says. */
  void reconcile(Action form, boolean chainResults) {
    if (!cluster.primary.isCached()) {
      return;
    }
    conditions.observe(
        () -> checkedCall(() -> operator.reconcilePrimary(chainResults), cluster.primary));
    if (operator.makesOneCall()) {
      reconcileWorkload(true, this::reconcileChildren);
      return;
    }
    checkedCall(operator::recordBaseline, cluster.workload);
    checkedCall(operator::reconcileConfig, cluster.config);
    // An apply without a hash knows of no pause, and a workload that it creates gets no record of
    // what its pods read. So it is used only where neither matters.
    boolean unhashed =
        form == Action.RECONCILE_UNHASHED && !wanted.holdsRolls() && cluster.workload.exists();
    if (form == Action.RECONCILE || unhashed) {
      reconcileWorkload(!unhashed, () -> operator.reconcileWorkload(!unhashed));
    }
  }

  void reconcileOtherOwner() {
    if (cluster.config.exists()) {
      try {
        checkedCall(operator::reconcileOtherOwner, cluster.config);
      } catch (ForeignObjectException refused) {
        return;
      }
      throw new Fault("Another owner has taken the child");
    }
  }

  void restartOperator() {
    operator.restart();
    restarts.operatorRestarted();
    conditions.operatorRestarted();
    cluster.deliver(true);
  }

  /** Ends all waits and reconciles. After that, no reconcile may write anything. */
  void settle() {
    wanted.paused = false;
    wanted.windowClosed = false;
    wanted.siblingRolls = false;
    cluster.setSiblingRolling(false);
    catchUpAndReconcile(true);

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

  private void requireObjectsAsWanted() {
    Fault.unless(wanted.config, cluster.config.get("data", "mode"), "The ConfigMap");
    // A spare child of an earlier primary does not count: the garbage collector deletes it.
    boolean owned =
        String.valueOf(cluster.spare.get("metadata", "ownerReferences"))
            .contains(String.valueOf(cluster.primary.get("metadata", "uid")));
    Fault.unless(
        wanted.spare, owned && !others.hasReplacedSpare(), "Whether the spare child exists");
    Fault.unless(wanted.replicas, cluster.pods.running().size(), "The number of pods");
    if (!cluster.isOnDelete()) {
      Fault.unless(
          wanted.strategy.equals("Recreate") ? RECREATE : ROLLING_UPDATE,
          cluster.workload.get("spec", "strategy"),
          "The strategy");
    }
    Fault.unless(
        wanted.marked,
        Trees.list(cluster.primary.get("metadata", "finalizers")).contains(Operator.MARK),
        "Whether the finalizer is there");
    Fault.unless(
        wanted.marked ? "yes" : null,
        cluster.primary.get("metadata", "labels", Operator.MARK),
        "The label");
    conditions.require();
  }

  /** Calls applyChildren, and lets pods start between any two of its writes, as on a cluster. */
  private ApplyResult<HasMetadata> reconcileChildren() {
    Runnable follow =
        () -> {
          cluster.all().forEach(TrackedObject::refresh);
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
    RestartReferee.RollVerdict verdict = restarts.verdictOnRoll(informersCurrent);
    boolean informersLag = cluster.all().stream().anyMatch(TrackedObject::isInformerBehind);
    List<ApplyResult<HasMetadata>> answered = new ArrayList<>();
    try {
      checkedCall(() -> answered.add(apply.get()), cluster.workload);
    } catch (KubernetesClientException e) {
      connection.rethrowUnlessLost(e);
    }

    boolean rolled = !Objects.equals(template, cluster.template().tree());
    if (rolled && template != null) {
      Fault.unless(false, wanted.holdsRolls(), "Whether the pods restart while they must wait");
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
      if (informersCurrent) {
        templates.applied();
      }
      // applyChildren reports an OnDelete workload's restart as pending until its old pods are
      // gone.
      boolean manual = cluster.isOnDelete() && operator.makesOneCall();
      Fault.unless(
          rolled && template != null && !manual,
          result.restart().shouldRestart(),
          "Whether the result reports a restart");
      if (informersCurrent
          && wanted.holdsRolls()
          && !cluster.isOnDelete()
          && restarts.hasOutdatedPod()) {
        Fault.unless(true, result.restart().isPending(), "Whether the result reports the wait");
      }
      if (hashed) {
        restarts.applied(informersCurrent && !wanted.holdsRolls());
        cluster.pods.deleteIfOnDelete(pod -> isToBeDeleted(result.resource(), pod));
      }
    }
  }

  private boolean isToBeDeleted(HasMetadata applied, SimulatedPods.Pod pod) {
    boolean outdated = operator.isOutdated(applied, pod);
    if (outdated && pod.template().equals(cluster.template().tree())) {
      if (!others.hasUnseenRollback()) {
        throw new Fault("The operator deletes a pod that is up to date");
      }
      tally.excused(Tally.Excuse.UNDO_NOT_DELIVERED);
    }
    return outdated;
  }

  /**
   * Runs a call that may write the given object, and requires that it loses nothing that others
   * wrote.
   */
  private void checkedCall(Runnable call, TrackedObject object) {
    Map<String, @Nullable Object> before = others.whatTheyWrote();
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
    Fault.unless(before, others.whatTheyWrote(), "What others wrote");
  }
}

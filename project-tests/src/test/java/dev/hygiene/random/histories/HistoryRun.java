package dev.hygiene.random.histories;

import dev.hygiene.fabric8.Hygiene;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Runs one history step by step, and keeps a transcript to print if it fails. */
final class HistoryRun {
  private final History history;
  private final Cluster cluster;
  private final Connection connection;
  private final WantedState wanted = new WantedState();
  private final Operator operator;
  private final OtherWriters others;
  private final TemplateReferee templates;
  private final RestartReferee restarts;
  private final Referee referee;
  private final StringBuilder transcript = new StringBuilder();

  HistoryRun(
      History history,
      Cluster cluster,
      Connection connection,
      Supplier<Hygiene> start,
      Tally tally) {
    this.history = history;
    this.cluster = cluster;
    this.connection = connection;
    this.operator = new Operator(start, history, cluster, wanted);
    this.others = new OtherWriters(cluster, history);
    this.templates = new TemplateReferee(history, cluster, wanted, tally);
    this.restarts = new RestartReferee(cluster, wanted, templates, tally);
    this.referee =
        new Referee(
            cluster,
            wanted,
            templates,
            new ConditionsReferee(history, cluster, wanted, tally),
            operator,
            connection,
            others,
            restarts,
            tally);
  }

  /** Returns the transcript up to the first fault, with that fault; empty if there was none. */
  Optional<String> play() {
    try {
      begin();
      for (History.Step step : history.steps()) {
        transcript.append("\n  ").append(step.action());
        String details = take(step);
        transcript.append(details.isEmpty() ? "" : " " + details);
        cluster.pods.sync();
        restarts.observe();
        templates.observe();
      }
      transcript.append(
          "\n  (the pause is lifted, the informers catch up, the operator reconciles)");
      referee.settle();
      return Optional.empty();
    } catch (Fault | KubernetesClientException fault) {
      return Optional.of(
          history.toString() + transcript + "\n" + "%.500s".formatted(fault.getMessage()));
    } finally {
      cluster.end();
    }
  }

  private void begin() {
    cluster.primary.create("flux", cluster.newPrimary());
    cluster.deliver(true);
    if (history.adopted()) {
      cluster.config.create(Operator.PREDECESSOR, operator.owned(cluster.newConfig(wanted.config)));
      cluster.workload.create(Operator.PREDECESSOR, operator.desiredWorkload());
      cluster.pods.sync();
    } else {
      referee.reconcile(Action.RECONCILE, true);
    }
    cluster.deliver(true);
  }

  /** Takes a step, and returns its details for the transcript. */
  private String take(History.Step step) {
    return switch (step.action()) {
      case WANT_CONFIG,
          WANT_IMAGE,
          WANT_STRATEGY,
          WANT_TOLERATION,
          WANT_REPLICAS,
          WANT_STATUS,
          WANT_METADATA,
          PAUSE ->
          wanted.change(step, history.store());
      case WANT_SPARE -> wantSpare(step.pick(0, 3) == 0);
      case RECONCILE, RECONCILE_HALF, RECONCILE_UNHASHED ->
          run(() -> referee.reconcile(step.action(), step.pick(0, 2) == 0));
      case CATCH_UP_AND_RECONCILE -> run(() -> referee.catchUpAndReconcile(step.pick(0, 2) == 0));
      case RECONCILE_LOSING_REPLIES -> reconcileLosingReplies(step.pick(0, 3), 1 + step.pick(1, 2));
      case RECONCILE_OTHER_OWNER -> run(referee::reconcileOtherOwner);
      case RESTART_OPERATOR -> run(referee::restartOperator);
      case DELIVER_EVENTS -> deliver(step.pick(0, 3) > 0);
      case WRITE_OWN_FIELD -> others.writeOwnField(step);
      case WRITE_OWN_CONDITION -> others.writeOwnCondition(step);
      case EDIT_BY_HAND -> others.editByHand(step);
      case EDIT_ENV_BY_HAND -> others.editEnvByHand(step);
      case WRITE_OWN_TOLERATION -> others.writeOwnToleration(step);
      case SCALE -> others.scale(step);
      case ROLLOUT_RESTART -> run(others::rolloutRestart);
      case EVICT_POD, RESTART_CONTAINER ->
          cluster.pods.disrupt(step.pick(0, 12), step.action() == Action.EVICT_POD);
      case BLOCK_ROLLS -> blockRolls(step.pick(0, 3));
      case WAIT_TWO_SECONDS -> run(HistoryRun::waitTwoSeconds);
      case ROLLOUT_UNDO -> run(this::rolloutUndo);
      case DELETE -> delete(step.pick(0, 3));
      default -> throw new IllegalArgumentException(step + " is for a history of deletions");
    };
  }

  private static String run(Runnable action) {
    action.run();
    return "";
  }

  private String wantSpare(boolean replaced) {
    wanted.spare = !wanted.spare && !replaced;
    if (replaced) {
      others.replaceSpare();
      return "the user's own";
    }
    if (others.hasReplacedSpare()) {
      cluster.spare.delete();
    }
    return String.valueOf(wanted.spare);
  }

  private String deliver(boolean all) {
    cluster.deliver(all);
    return all ? "all" : "one each";
  }

  private String reconcileLosingReplies(int after, int count) {
    connection.loseReplies(after, count);
    try {
      referee.reconcile(Action.RECONCILE, true);
    } catch (KubernetesClientException e) {
      connection.rethrowUnlessLost(e);
    } finally {
      connection.loseReplies(0, 0);
    }
    return "to %d writes, after %d".formatted(count, after);
  }

  private String blockRolls(int how) {
    wanted.windowClosed = how == 1;
    wanted.siblingRolls = how == 2;
    cluster.setSiblingRolling(wanted.siblingRolls);
    return List.of("no more", "by the window", "by another roll").get(how);
  }

  private static void waitTwoSeconds() {
    Instant end = Instant.now().truncatedTo(ChronoUnit.SECONDS).plusSeconds(2);
    while (Instant.now().isBefore(end)) {
      LockSupport.parkUntil(end.toEpochMilli());
    }
  }

  private void rolloutUndo() {
    Object podSpec = cluster.workload.get("spec", "template", "spec");
    if (others.rolloutUndo()) {
      restarts.rolledBack(
          !Objects.equals(podSpec, cluster.workload.get("spec", "template", "spec")));
      templates.rolledBack();
    }
  }

  private String delete(int which) {
    if (which == 0) {
      // Both cases occur on a cluster. In an adopted history the garbage collector deletes the
      // children at once; in any other they are still there when the new primary arrives.
      (history.adopted() ? cluster.all() : List.of(cluster.primary)).forEach(TrackedObject::delete);
      cluster.primary.create("flux", cluster.newPrimary());
      return "the primary";
    }
    cluster.all().get(which).delete();
    return which == 1 ? "the ConfigMap" : "the workload";
  }
}

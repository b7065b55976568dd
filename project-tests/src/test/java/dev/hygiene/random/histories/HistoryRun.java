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

/** Plays one history, step by step, and keeps an account of it. */
final class Run {
  private final History history;
  private final Cluster cluster;
  private final Connection connection;
  private final Wishes wishes = new Wishes();
  private final Operator operator;
  private final Others others;
  private final WishedTemplate wished;
  private final Restarts restarts;
  private final Referee referee;
  private final StringBuilder account = new StringBuilder();

  Run(
      History history,
      Cluster cluster,
      Connection connection,
      Supplier<Hygiene> start,
      Tally tally) {
    this.history = history;
    this.cluster = cluster;
    this.connection = connection;
    this.operator = new Operator(start, history, cluster, wishes);
    this.others = new Others(cluster, history);
    this.wished = new WishedTemplate(history, cluster, wishes, tally);
    this.restarts = new Restarts(cluster, wishes, wished, tally);
    this.referee =
        new Referee(cluster, wishes, wished, operator, connection, others, restarts, tally);
  }

  /** What happened up to the first fault, and the fault; empty if there was none. */
  Optional<String> play() {
    try {
      begin();
      for (History.Step step : history.steps()) {
        account.append("\n  ").append(step.action());
        String particulars = take(step);
        account.append(particulars.isEmpty() ? "" : " " + particulars);
        cluster.pods.sync();
        restarts.observe();
        wished.observe();
      }
      account.append("\n  (the pause is lifted, the informers catch up, the operator reconciles)");
      referee.settle();
      return Optional.empty();
    } catch (Fault | KubernetesClientException fault) {
      return Optional.of(
          history.toString() + account + "\n" + "%.500s".formatted(fault.getMessage()));
    } finally {
      cluster.end();
    }
  }

  private void begin() {
    cluster.primary.create("flux", cluster.newPrimary());
    cluster.deliver(true);
    if (history.adopted()) {
      cluster.config.create(Operator.PREDECESSOR, operator.owned(cluster.newConfig(wishes.config)));
      cluster.workload.create(Operator.PREDECESSOR, operator.desiredWorkload());
      cluster.pods.sync();
    } else {
      referee.reconcile(Action.RECONCILE, true);
    }
    cluster.deliver(true);
  }

  /** Takes a step, and returns its particulars. */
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
          wishes.change(step, history.store());
      case WANT_SPARE -> wantSpare(step.pick(0, 3) == 0);
      case RECONCILE, RECONCILE_HALF, RECONCILE_UNHASHED ->
          run(() -> referee.reconcile(step.action(), step.pick(0, 2) == 0));
      case CATCH_UP_AND_RECONCILE -> run(() -> referee.reconcileInformed(step.pick(0, 2) == 0));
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
      case WAIT_TWO_SECONDS -> run(Run::waitTwoSeconds);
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
    wishes.spare = !wishes.spare && !replaced;
    if (replaced) {
      others.replaceSpare();
      return "the user's own";
    }
    if (others.hasReplacedSpare()) {
      cluster.spare.delete();
    }
    return String.valueOf(wishes.spare);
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
    wishes.windowClosed = how == 1;
    wishes.siblingRolls = how == 2;
    cluster.showSibling(wishes.siblingRolls);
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
      wished.rolledBack();
    }
  }

  private String delete(int which) {
    if (which == 0) {
      // The garbage collector is quick in an adopted history, and too slow in any other.
      (history.adopted() ? cluster.all() : List.of(cluster.primary)).forEach(Watched::delete);
      cluster.primary.create("flux", cluster.newPrimary());
      return "the primary";
    }
    cluster.all().get(which).delete();
    return which == 1 ? "the ConfigMap" : "the workload";
  }
}

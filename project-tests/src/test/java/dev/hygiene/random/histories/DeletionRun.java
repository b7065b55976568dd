package dev.hygiene.random.histories;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.RestartHash;
import dev.hygiene.fabric8.watch.ObjectCache;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs a history about deletions. It has two replicas of the operator whose copies of the owner
 * lag, rolls that take several steps, volume claims, and a garbage collector. With {@link
 * Option#ORDER}, the children also wait for each other.
 */
final class DeletionRun {
  /** How many names the ConfigMap and the service account can have. */
  static final int VERSIONS = 3;

  /** The fields of the spec that one upgrade changes together. */
  private static final List<List<String>> UPGRADES =
      List.of(List.of("job"), List.of("job", "route"), List.of("key"), List.of("delay"));

  private final History history;
  private final DeletionCluster cluster;
  private final Connection connection;
  private final SimulatedControllers controllers;
  private final DeletionReferee referee;
  private final Tally tally;
  private final List<Replica> replicas = new ArrayList<>();
  private final StringBuilder transcript = new StringBuilder();

  /** The object that the operator wrote last, until the referee has checked that write. */
  private @Nullable TrackedObject written;

  /**
   * A fault that was found inside an HTTP interceptor. It is thrown after the pass, because the
   * library would take it for a failed request.
   */
  private @Nullable Fault fault;

  DeletionRun(
      History history,
      DeletionCluster cluster,
      Connection connection,
      Function<List<ObjectCache>, Hygiene> start,
      Tally tally) {
    this.history = history;
    this.cluster = cluster;
    this.tally = tally;
    this.connection = connection;
    this.controllers = new SimulatedControllers(cluster);
    this.referee = new DeletionReferee(cluster, controllers, tally);
    replicas.add(new Replica(cluster, history.store(), start));
    replicas.add(new Replica(cluster, history.store(), start));
  }

  static boolean isPaused(DeletionCluster cluster) {
    return "true"
        .equals(cluster.owner.get("metadata", "annotations", RestartHash.PAUSE_ANNOTATION));
  }

  /** Returns the transcript up to the first fault, with that fault; empty if there was none. */
  Optional<String> play() {
    try {
      begin();
      for (History.Step step : history.steps()) {
        transcript.append("\n  ").append(step.action());
        take(step);
        cluster.log();
      }
      transcript.append("\n  (all waits end, the informers catch up, the roll finishes)");
      settle();
      return Optional.empty();
    } catch (Fault | KubernetesClientException e) {
      return Optional.of(
          history.toString() + transcript + "\n" + "%.500s".formatted(e.getMessage()));
    } finally {
      cluster.all.forEach(TrackedObject::refresh);
      cluster.all.forEach(TrackedObject::delete);
    }
  }

  private void begin() {
    cluster.owner.create("flux", cluster.newOwner());
    cluster.login.create("user", cluster.newSecret(cluster.login));
    if (history.adopted()) {
      cluster.claim.create(Operator.PREDECESSOR, cluster.newClaim(cluster.claim));
    }
    cluster.log();
    if (cluster.ordered && !history.adopted()) {
      // Most histories begin with all gates passed, so that their steps are upgrades.
      advance();
    }
    replicas.get(1).catchUp(informer -> true);
    catchUpAndReconcile();
  }

  private void take(History.Step step) {
    switch (step.action()) {
      case RENAME ->
          want(
              List.of("config", "config", "account", "job").get(step.pick(0, 4)),
              String.valueOf(step.pick(1, VERSIONS)));
      case TOGGLE_DATA ->
          want(step.pick(0, 2) == 0 ? "claim" : "database", String.valueOf(step.pick(1, 2) == 0));
      case PAUSE -> pause(!isPaused(cluster) && step.pick(0, 2) == 0);
      case ROTATE ->
          cluster.login.set("user", "version " + cluster.login.count(), "stringData", "value");
      case RUN_CONTROLLERS -> note(controllers.run() ? "the roll finishes" : "a new pod starts");
      case SWITCH_REPLICA -> Collections.reverse(replicas);
      case RESTART_OPERATOR -> leader().restart();
      case DELIVER_EVENTS -> {
        note("to informers " + Integer.toBinaryString(step.number()));
        leader().catchUp(informer -> (step.number() >> informer) % 2 == 1);
      }
      case CATCH_UP_AND_RECONCILE -> catchUpAndReconcile();
      case RECONCILE_LOSING_REPLIES -> reconcileLosingReplies(step.pick(0, 3), 1 + step.pick(1, 2));
      case ORPHAN -> orphanOrCreate(step.pick(0, 12));
      case UPGRADE ->
          UPGRADES
              .get(step.pick(0, 4))
              .forEach(field -> want(field, String.valueOf(step.pick(1, VERSIONS))));
      case HOLD ->
          want(
              "held",
              step.pick(0, 2) == 0
                  ? "nothing"
                  : List.of("web", "job", "config", "route").get(step.pick(1, 4)));
      case RUN_JOB -> runJob(step.pick(0, 3) > 0);
      case FAIL_PODS -> controllers.failPods();
      case RECONCILE_WITH_OLD_CHILDREN -> {
        leader().catchUpWithOwner();
        reconcile(-1);
      }
      case ADVANCE -> advance();
      default -> reconcile(-1);
    }
  }

  private void runJob(boolean goesWell) {
    if (!controllers.hasJobEnded()) {
      note(goesWell ? "it completes" : "it fails");
      controllers.endJob(goesWell);
    } else if (!goesWell) {
      note("it is deleted");
      cluster.job.delete();
    }
  }

  /** Does all that the gates wait for, unless a child is held or restarts are paused. */
  private void advance() {
    if (controllers.hasJobEnded() && cluster.job.get("status", "failed") != null) {
      cluster.job.delete();
      cluster.log();
    }
    catchUpAndReconcile();
    controllers.endJob(true);
    catchUpAndReconcile();
    controllers.run();
    controllers.run();
  }

  private void want(String field, String value) {
    note(field + " " + value);
    cluster.owner.set("flux", value, "spec", field);
  }

  private void pause(boolean paused) {
    note(String.valueOf(paused));
    cluster.owner.set(
        "user", String.valueOf(paused), "metadata", "annotations", RestartHash.PAUSE_ANNOTATION);
  }

  private void orphanOrCreate(int request) {
    if (cluster.owner.exists()) {
      note("before request " + request + " of a pass");
      reconcile(request);
    } else {
      note("the owner is created again");
      cluster.owner.create("flux", cluster.newOwner());
    }
  }

  private void catchUpAndReconcile() {
    leader().catchUp(informer -> true);
    reconcile(-1);
  }

  private void reconcileLosingReplies(int after, int count) {
    note("to %d writes, after %d".formatted(count, after));
    connection.loseReplies(after, count);
    try {
      reconcile(-1);
    } catch (KubernetesClientException e) {
      connection.rethrowUnlessLost(e);
    } finally {
      connection.loseReplies(0, 0);
    }
  }

  /**
   * One pass of the leader.
   *
   * @param orphanAt the number of the read before which the owner is deleted with the policy
   *     Orphan. If the pass has fewer reads, that happens after it. Negative for no deletion
   */
  private void reconcile(int orphanAt) {
    AtomicInteger reads = new AtomicInteger();
    connection.beforeEachRequest(
        request -> {
          judgeLastWrite();
          if (!request.method().equals("GET")) {
            written =
                cluster.all.stream()
                    .filter(object -> isOf(request, object))
                    .findFirst()
                    .orElse(null);
          } else if (reads.getAndIncrement() == orphanAt) {
            controllers.orphan();
          }
        });
    try {
      leader().reconcile();
    } finally {
      connection.beforeEachRequest(request -> {});
      judgeLastWrite();
      throwFault();
    }
    if (orphanAt >= 0 && cluster.owner.exists()) {
      controllers.orphan();
    }
  }

  private static boolean isOf(HttpRequest request, TrackedObject object) {
    String path = request.uri().getPath();
    return path.equals(object.collection() + "/" + object.name())
        || path.equals(object.collection());
  }

  private void judgeLastWrite() {
    TrackedObject object = written;
    written = null;
    try {
      if (object != null && fault == null) {
        Map<String, Object> before = object.tree();
        referee.judge(object);
        if (cluster.ordered) {
          new OrderReferee(cluster, leader().spec(), leader()::mayHaveSeen, tally)
              .judge(object, before);
        }
      }
    } catch (Fault found) {
      fault = found;
    }
  }

  private void throwFault() {
    if (fault != null) {
      throw fault;
    }
  }

  private void settle() {
    if (!cluster.owner.exists()) {
      cluster.owner.create("flux", cluster.newOwner());
    }
    cluster.owner.set("user", null, "metadata", "annotations", RestartHash.PAUSE_ANNOTATION);
    cluster.owner.set("flux", "true", "spec", "settled");
    if (cluster.ordered) {
      cluster.owner.set("flux", "nothing", "spec", "held");
      cluster.log();
      advance();
    } else {
      cluster.log();
      catchUpAndReconcile();
      controllers.run();
      controllers.run();
    }
    catchUpAndReconcile();
    referee.requireSettled();
    int writes = connection.writes();
    catchUpAndReconcile();
    Fault.unless(0, connection.writes() - writes, "Further writes");
    leader().restart();
    reconcile(-1);
    Fault.unless(0, connection.writes() - writes, "Further writes, after a restart");
  }

  private Replica leader() {
    return replicas.get(0);
  }

  private void note(String details) {
    transcript.append(' ').append(details);
  }
}

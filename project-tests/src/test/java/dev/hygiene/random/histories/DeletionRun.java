package dev.hygiene.random.histories;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.RestartHash;
import dev.hygiene.fabric8.watch.ObjectCache;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Plays a history about deletions: two replicas whose copies of the owner lag, rolls that take
 * their time, claims, and a garbage collector.
 */
final class DeletionRun {
  /** How many names the ConfigMap and the service account can have. */
  static final int VERSIONS = 3;

  private final History history;
  private final Site site;
  private final Connection connection;
  private final Controllers controllers;
  private final LossReferee referee;
  private final List<Replica> replicas = new ArrayList<>();
  private final StringBuilder account = new StringBuilder();

  /** The object of the operator's last write, until the referee has seen what came of it. */
  private @Nullable Watched written;

  /** The library reports whatever a request's interceptor throws as a failure of its own. */
  private @Nullable Fault fault;

  DeletionRun(
      History history,
      Site site,
      Connection connection,
      Function<List<ObjectCache>, Hygiene> start,
      Tally tally) {
    this.history = history;
    this.site = site;
    this.connection = connection;
    this.controllers = new Controllers(site);
    this.referee = new LossReferee(site, controllers, tally);
    replicas.add(new Replica(site, history.store(), start));
    replicas.add(new Replica(site, history.store(), start));
  }

  static boolean isPaused(Site site) {
    return "true".equals(site.owner.get("metadata", "annotations", RestartHash.PAUSE_ANNOTATION));
  }

  /** What happened up to the first fault, and the fault; empty if there was none. */
  Optional<String> play() {
    try {
      begin();
      for (History.Step step : history.steps()) {
        account.append("\n  ").append(step.action());
        take(step);
        site.log();
      }
      account.append("\n  (the pause is lifted, the informers catch up, the roll finishes)");
      settle();
      return Optional.empty();
    } catch (Fault | KubernetesClientException e) {
      return Optional.of(history.toString() + account + "\n" + "%.500s".formatted(e.getMessage()));
    } finally {
      site.all.forEach(Watched::refresh);
      site.all.forEach(Watched::delete);
    }
  }

  private void begin() {
    site.owner.create("flux", site.newOwner());
    site.login.create("user", site.newSecret(site.login));
    if (history.adopted()) {
      site.claim.create(Operator.PREDECESSOR, site.newClaim(site.claim));
    }
    site.log();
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
      case PAUSE -> pause(!isPaused(site) && step.pick(0, 2) == 0);
      case ROTATE -> site.login.set("user", "version " + site.login.count(), "stringData", "value");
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
      default -> reconcile(-1);
    }
  }

  private void want(String field, String value) {
    note(field + " " + value);
    site.owner.set("flux", value, "spec", field);
  }

  private void pause(boolean paused) {
    note(String.valueOf(paused));
    site.owner.set(
        "user", String.valueOf(paused), "metadata", "annotations", RestartHash.PAUSE_ANNOTATION);
  }

  private void orphanOrCreate(int request) {
    if (site.owner.exists()) {
      note("before request " + request + " of a pass");
      reconcile(request);
    } else {
      note("the owner is created again");
      site.owner.create("flux", site.newOwner());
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
   * @param orphanAt the read before which the owner is deleted, or after the pass if it has fewer;
   *     negative for never
   */
  private void reconcile(int orphanAt) {
    AtomicInteger reads = new AtomicInteger();
    connection.beforeEachRequest(
        request -> {
          judgeLastWrite();
          if (!request.method().equals("GET")) {
            written =
                site.all.stream().filter(object -> isOf(request, object)).findFirst().orElse(null);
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
    if (orphanAt >= 0 && site.owner.exists()) {
      controllers.orphan();
    }
  }

  private static boolean isOf(HttpRequest request, Watched object) {
    String path = request.uri().getPath();
    return path.equals(object.collection() + "/" + object.name())
        || path.equals(object.collection());
  }

  private void judgeLastWrite() {
    Watched object = written;
    written = null;
    try {
      if (object != null && fault == null) {
        referee.judge(object);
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
    if (!site.owner.exists()) {
      site.owner.create("flux", site.newOwner());
    }
    site.owner.set("user", null, "metadata", "annotations", RestartHash.PAUSE_ANNOTATION);
    site.owner.set("flux", "true", "spec", "settled");
    site.log();
    catchUpAndReconcile();
    controllers.run();
    controllers.run();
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

  private void note(String particulars) {
    account.append(' ').append(particulars);
  }
}

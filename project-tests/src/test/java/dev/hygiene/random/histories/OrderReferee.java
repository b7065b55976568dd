package dev.hygiene.random.histories;

import static dev.hygiene.random.histories.SimulatedControllers.namesIn;

import dev.hygiene.random.Json;
import dev.hygiene.random.Trees;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Checks each write of one pass against the gates of a history with {@link Option#ORDER}. It judges
 * readiness from what the simulated controllers have stored, and never asks the library.
 *
 * <p>For example, the Deployment comes after the Job. The server has a running Job, and the
 * operator's informer still has an earlier, completed run of the same Job. A creation or a roll of
 * the Deployment is a fault, since neither can be undone. Any other update is a fault only if no
 * copy that the operator may have seen is ready.
 */
final class OrderReferee {
  private static final String BASELINE = "hygiene.dev/restart-inputs";

  private final DeletionCluster cluster;
  private final Map<String, Object> spec;
  private final Function<TrackedObject, List<Map<String, Object>>> seen;
  private final Tally tally;

  /**
   * @param spec the spec from which the pass makes its list
   * @param seen the versions of an object that the pass may have seen; an empty map for none
   */
  OrderReferee(
      DeletionCluster cluster,
      Map<String, Object> spec,
      Function<TrackedObject, List<Map<String, Object>>> seen,
      Tally tally) {
    this.cluster = cluster;
    this.spec = spec;
    this.seen = seen;
    this.tally = tally;
  }

  /** Must be called after the operator has written the object, with what was stored before. */
  void judge(TrackedObject object, Map<String, Object> before) {
    if (withoutBookkeeping(before).equals(withoutBookkeeping(object.tree()))) {
      return;
    }
    if (!object.exists() && object.name().startsWith("route-")) {
      judgePredecessor(object);
    }
    if (object.equals(cluster.named("config", spec))) {
      judgeKeys(object, before);
    }
    Fault.unless(false, isHeld(object), "Whether " + object.name() + " is written while held");
    TrackedObject awaited = awaitedBy(object, before.isEmpty());
    if (awaited == null) {
      return;
    }
    tally.judgedGate();
    boolean irreversible =
        before.isEmpty() || !namesIn(Trees.get(before, "spec")).equals(namesIn(object.get("spec")));
    if (!mayBeReady(awaited) || (irreversible && !isReady(awaited, awaited.tree()))) {
      throw new Fault("%s is written before %s is ready".formatted(object.name(), awaited.name()));
    }
    if (!isReady(awaited, awaited.tree())) {
      tally.excused(Tally.Excuse.SEEN_READY);
    }
  }

  /** A renamed route must stay until its successor has been created. */
  private void judgePredecessor(TrackedObject route) {
    TrackedObject successor = cluster.named("route", spec);
    if (successor.exists()) {
      return;
    }
    if (seen.apply(successor).stream().allMatch(Map::isEmpty)) {
      throw new Fault("%s is pruned while %s waits".formatted(route.name(), successor.name()));
    }
    tally.excused(Tally.Excuse.OTHER_REPLICA_UNSEEN);
  }

  /** A key that the stored Deployment requires must stay. */
  private void judgeKeys(TrackedObject config, Map<String, Object> before) {

    for (String key : Trees.map(before.get("data")).keySet()) {
      List<String> names = List.of(config.name(), key);
      if (config.get("data", key) != null || !namesIn(cluster.web.get("spec")).containsAll(names)) {
        continue;
      }
      if (seen.apply(cluster.web).stream()
          .allMatch(web -> namesIn(web.get("spec")).containsAll(names))) {
        throw new Fault("%s loses %s while the Deployment waits".formatted(config.name(), key));
      }
      tally.excused(Tally.Excuse.OTHER_REPLICA_UNSEEN);
    }
  }

  private boolean isHeld(TrackedObject object) {
    return object.equals(cluster.held(spec));
  }

  /** The child that must be ready before this write; null if there is none. */
  private @Nullable TrackedObject awaitedBy(TrackedObject object, boolean created) {
    if (object.equals(cluster.web)) {
      return cluster.job;
    }
    return object.equals(cluster.named("route", spec))
            || (created && object.equals(cluster.database))
        ? cluster.web
        : null;
  }

  /** A child that waits itself opens no gate, whatever its status. */
  private boolean mayBeReady(TrackedObject object) {
    TrackedObject awaited = awaitedBy(object, false);
    return !isHeld(object)
        && (awaited == null || mayBeReady(awaited))
        && seen.apply(object).stream().anyMatch(version -> isReady(object, version));
  }

  /** Whether this version of the Job or the Deployment is the listed one, and has finished. */
  private boolean isReady(TrackedObject object, Map<String, Object> version) {
    if (object.equals(cluster.job)) {
      return Json.write(version.get("spec")).contains("job:" + spec.get("job"))
          && Trees.get(version, "status", "completionTime") != null;
    }
    return namesIn(version.get("spec")).equals(cluster.namesWantedBy(spec))
        && SimulatedControllers.status(version, 1, 1).equals(version.get("status"));
  }

  /** What a waiting child must keep: all but the server's own metadata and the baseline. */
  private static Map<String, Object> withoutBookkeeping(Map<String, Object> object) {
    Map<String, Object> metadata = new HashMap<>(Trees.map(object.get("metadata")));
    Map<String, Object> annotations = new HashMap<>(Trees.map(metadata.get("annotations")));
    annotations.remove(BASELINE);
    metadata.put("annotations", annotations);
    List.of("resourceVersion", "generation", "managedFields").forEach(metadata::remove);
    Map<String, Object> rest = new HashMap<>(object);
    rest.put("metadata", metadata);
    return rest;
  }
}

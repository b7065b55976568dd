package dev.hygiene.test.check;

import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.Activity;
import dev.hygiene.test.internal.Workload;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds workloads whose pods keep running although a ConfigMap or Secret that they read changed
 * between two states.
 *
 * @param reloaded the ConfigMaps and Secrets that running pods reload, as {@code NAME} or {@code
 *     NAME/KEY}
 */
record StaleConfig(ClusterState before, ClusterState after, Set<String> reloaded) {
  private static final String RELOADED_KEYS = "hygiene.dev/reloaded-keys";

  /** A key of a ConfigMap or Secret that has changed, and a workload that reads it. */
  record StaleKey(ClusterState.Key config, String key, ClusterState.Key workload) {}

  /** The changed keys that pods read and do not reload, unless those pods were replaced. */
  List<StaleKey> staleKeys(Set<String> replaced) {
    return keptPods(replaced).flatMap(this::changedKeys).filter(key -> !isReloaded(key)).toList();
  }

  /** The keys that the operator changed only after the last roll of a workload that reads them. */
  List<StaleKey> keysChangedAfterTheRoll(Activity activity) {
    // An operator that deletes pods decides by itself when they start again.
    return activity.rollouts().stream().anyMatch(name -> name.startsWith("Pod/"))
        ? List.of()
        : staleKeys(Set.of()).stream().filter(key -> changedAfterTheRoll(key, activity)).toList();
  }

  private boolean changedAfterTheRoll(StaleKey stale, Activity activity) {
    String template = Workload.of(after.get(stale.workload())).orElseThrow().template() + ".";
    boolean rolled = false;
    boolean late = false;
    for (Activity.Change change : activity.changes()) {
      if (change.object().equals(stale.workload().toString())
          && change.path().startsWith(template)) {
        rolled = true;
        late = false;
      } else if (change.object().equals(stale.config().toString())
          && change.action().equals("changed")
          && change.path().equals(pathOf(stale).toString())) {
        late = rolled;
      }
    }
    return late;
  }

  String describe(StaleKey stale) {
    return "%s, which %s reads"
        .formatted(after.describe(stale.config(), pathOf(stale), "changed"), stale.workload());
  }

  private Path pathOf(StaleKey stale) {
    boolean binary = Trees.get(after.get(stale.config()), "binaryData", stale.key()) != null;
    return Path.of(binary ? "binaryData" : "data", stale.key());
  }

  /** The operator's workloads that were running in both states, and are not among the replaced. */
  Stream<ClusterState.Key> keptPods(Set<String> replaced) {
    // A request that deletes pods by label selector has no name, so it appears as "Pod/".
    return after.runningChildren().keySet().stream()
        .filter(before.runningChildren()::containsKey)
        .filter(workload -> !replaced.contains(workload.toString()) && !replaced.contains("Pod/"));
  }

  /** Whether keys that the workload reads have changed, and its pods reload all of them. */
  boolean onlyReloads(ClusterState.Key workload) {
    List<StaleKey> changed = changedKeys(workload).toList();
    return !changed.isEmpty() && changed.stream().allMatch(this::isReloaded);
  }

  private Stream<StaleKey> changedKeys(ClusterState.Key key) {
    Workload workload = Workload.of(after.get(key)).orElseThrow();
    return workload.references().stream()
        .map(reference -> new ClusterState.Key(reference.kind(), key.namespace(), reference.name()))
        .distinct()
        .flatMap(
            config -> {
              Map<String, Object> old = before.dataOf(config);
              Map<String, Object> now = after.dataOf(config);
              return Trees.keys(old, now).stream()
                  .filter(name -> !Objects.equals(old.get(name), now.get(name)))
                  .filter(name -> workload.reads(config.toString(), name))
                  .sorted()
                  .map(name -> new StaleKey(config, name, key));
            });
  }

  private boolean isReloaded(StaleKey stale) {
    Object declared =
        Trees.get(after.get(stale.config()), "metadata", "annotations", RELOADED_KEYS);
    return List.of(Objects.toString(declared, "").split("\\s*,\\s*", -1)).contains(stale.key())
        || reloaded.contains(stale.config().name())
        || reloaded.contains(stale.config().name() + "/" + stale.key());
  }
}

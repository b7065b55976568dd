package dev.hygiene.test.check;

import dev.hygiene.core.internal.restart.References;
import dev.hygiene.core.internal.stored.Source;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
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

  /**
   * One line for each changed key that a workload reads, unless that workload is among the
   * rollouts.
   */
  List<String> staleKeys(List<String> rollouts) {
    List<String> lines = new ArrayList<>();
    after
        .children()
        .objects()
        .forEach(
            (workload, object) -> {
              if (keptRunning(workload) && !wasRolled(workload, rollouts)) {
                References.of(object)
                    .forEach(
                        (reference, use) -> {
                          var config =
                              new ClusterState.Key(
                                  reference.kind(), workload.namespace(), reference.name());
                          changedKeys(config)
                              .filter(use.keys())
                              .map(
                                  key ->
                                      "%s, which %s reads"
                                          .formatted(
                                              after.describe(
                                                  config, pathOf(config, key), "changed"),
                                              workload))
                              .forEach(lines::add);
                        });
              }
            });
    return lines;
  }

  // Whether the workload had pods both before and after. Jobs are left out, because their pods end
  // by themselves.
  private boolean keptRunning(ClusterState.Key workload) {
    return !Set.of("Job", "CronJob").contains(workload.kind())
        && Stream.of(before, after)
            .map(state -> state.get(workload))
            .allMatch(
                object ->
                    !object.isEmpty()
                        && !Objects.equals(Trees.get(object, "spec", "replicas"), 0L));
  }

  private static boolean wasRolled(ClusterState.Key workload, List<String> rollouts) {
    // A request that deletes pods by label selector has no name, so it appears as "Pod/".
    return rollouts.contains(workload.toString()) || rollouts.contains("Pod/");
  }

  private Stream<String> changedKeys(ClusterState.Key config) {
    Map<String, Object> old = Source.files(config.kind(), before.get(config));
    Map<String, Object> now = Source.files(config.kind(), after.get(config));
    List<String> declared =
        List.of(
            Objects.toString(
                    Trees.get(after.get(config), "metadata", "annotations", RELOADED_KEYS), "")
                .split("\\s*,\\s*", -1));
    return Trees.keys(old, now).stream()
        .filter(key -> !Objects.equals(old.get(key), now.get(key)))
        .filter(
            key ->
                !declared.contains(key)
                    && !reloaded.contains(config.name())
                    && !reloaded.contains(config.name() + "/" + key))
        .sorted();
  }

  private Path pathOf(ClusterState.Key config, String key) {
    return Path.of(
        Trees.get(after.get(config), "binaryData", key) == null ? "data" : "binaryData", key);
  }
}

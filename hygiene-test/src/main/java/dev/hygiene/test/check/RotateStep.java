package dev.hygiene.test.check;

import dev.hygiene.test.Activity;
import dev.hygiene.test.Scenario;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The step {@code rotate}: changes each Secret and ConfigMap among the user's manifests that pods
 * read, and expects one roll. Then it only labels them, and expects none.
 *
 * <p>Keys change one at a time. For example, an operator that hashes {@code tls.crt} and forgets
 * {@code ca.crt} rolls when both change, and is found when only the second does.
 */
record RotateStep(CheckContext context, Scenario scenario) {
  /** Further keys of an object change together with the last of these. */
  private static final int MAX_ROTATIONS_PER_OBJECT = 6;

  void run() {
    Map<ClusterState.Key, List<String>> inputs = keysThatPodsRead();
    boolean missedAny = false;
    for (var input : inputs.entrySet()) {
      for (List<String> keys : rotationsOf(input.getValue())) {
        missedAny |= !rotate(input.getKey(), keys);
      }
    }
    if (missedAny) {
      // An operator that does not watch its inputs catches up now, and not during a later step.
      context.review.outages(scenario.restartOperator());
    }
    inputs.keySet().forEach(this::label);
    if (!inputs.isEmpty()) {
      restartAfterLabels(List.copyOf(inputs.keySet()));
    }
  }

  /** Splits an object's keys into those that change together. */
  static List<List<String>> rotationsOf(List<String> keys) {
    int rotations = Math.min(keys.size(), MAX_ROTATIONS_PER_OBJECT);
    return IntStream.range(0, rotations)
        .mapToObj(i -> keys.subList(i, i + 1 < rotations ? i + 1 : keys.size()))
        .toList();
  }

  private Map<ClusterState.Key, List<String>> keysThatPodsRead() {
    ClusterState state = context.state(scenario);
    Map<ClusterState.Key, List<String>> read = new LinkedHashMap<>();
    context
        .inputsIn(state)
        .forEach(
            (input, keys) ->
                read.put(input, keys.stream().filter(key -> state.isRead(input, key)).toList()));
    read.values().removeIf(List::isEmpty);
    return read;
  }

  /** Returns whether the new values have reached the pods. */
  private boolean rotate(ClusterState.Key input, List<String> keys) {
    AppliedEdit applied =
        AppliedEdit.of(
            context,
            scenario,
            () -> scenario.rotate(input.toString(), keys.toArray(String[]::new)));
    List<String> rollouts = applied.activity().rollouts();
    context.addFindingIfNew(
        "One change of %s rolled the same pods more than once.".formatted(input),
        rollouts.stream()
            .filter(workload -> Collections.frequency(rollouts, workload) > 1)
            .map(workload -> workload + " rolls again for " + input)
            .toList(),
        applied.activity(),
        Cures.ROLLS_TWICE);
    context.review.otherFaults(scenario, applied.activity());
    return !applied.leftStaleConfig();
  }

  private void label(ClusterState.Key input) {
    String path =
        "/api/v1/namespaces/%s/%ss/%s?fieldManager=check"
            .formatted(input.namespace(), input.kind().toLowerCase(Locale.ROOT), input.name());
    context.rest().merge(path, Map.of("metadata", Map.of("labels", Map.of("checked", "true"))));
    reportRolls(List.of(input), "", context.review.outages(scenario.settle()));
  }

  /** An operator that wakes only for new data sees a label when it starts. */
  private void restartAfterLabels(List<ClusterState.Key> inputs) {
    Activity restart = context.review.outages(scenario.restartOperator());
    // If it rolls at any restart, the labels are not the cause.
    if (!restart.rollouts().isEmpty()
        && context.review.outages(scenario.restartOperator()).rollouts().isEmpty()) {
      reportRolls(inputs, ", at the operator's next start", restart);
    }
  }

  private void reportRolls(List<ClusterState.Key> labelled, String when, Activity activity) {
    List<String> inputs = labelled.stream().map(ClusterState.Key::toString).toList();
    context.addFindingIfNew(
        "A new label on %s rolled pods%s.".formatted(String.join(" or ", inputs), when),
        activity.rollouts().stream().map(workload -> workload + " rolls for " + inputs).toList(),
        activity,
        Cures.forHashedMetadata(inputs));
  }
}

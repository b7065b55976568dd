package dev.hygiene.random.histories;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the user, and the operator's own logic, want at present. */
final class WantedState {
  String config = "a";
  String image = "app:0";
  String toleration = "t0";
  int replicas = 1;
  boolean paused;
  boolean windowClosed;

  /** Whether another workload of the operator is in a roll. */
  boolean siblingRolls;

  /** Whether the spare child should exist. */
  boolean spare;

  /** The type of the Deployment's strategy; empty to leave it to the server. */
  String strategy = "";

  /** Whether the primary should have the operator's finalizer and label. */
  boolean marked = true;

  /** The reason of each of the operator's conditions, by type. */
  Map<String, String> conditions = Map.of(Operator.READY, "R0");

  boolean holdsRolls() {
    return paused || windowClosed || siblingRolls;
  }

  /** Changes what the step names, and returns the whole wanted state for the transcript. */
  String change(History.Step step, InformerStore store) {
    String reason = "R" + step.pick(0, 2);
    switch (step.action()) {
      case WANT_CONFIG -> config = List.of("a", "a", "b", "c").get(step.pick(0, 4));
      case WANT_IMAGE -> image = List.of("app:0", "app:1", "app:latest").get(step.pick(0, 3));
      case WANT_STRATEGY ->
          strategy =
              strategy.equals("Recreate")
                  ? List.of("", "RollingUpdate").get(step.pick(0, 2))
                  : "Recreate";
      case WANT_TOLERATION -> toleration = "t" + step.pick(0, 3);
      case WANT_REPLICAS -> replicas = 1 + step.pick(0, 3);
      case WANT_METADATA -> marked = !marked;
      case PAUSE -> paused = !paused;
      default ->
          conditions =
              step.pick(1, 2) == 0 && store.keepsStatus()
                  ? Map.of(Operator.READY, reason, Operator.DEGRADED, reason)
                  : Map.of(Operator.READY, reason);
    }
    return "[config %s, %s, %s, %d replicas, %s%s%s%s]"
        .formatted(
            config,
            image,
            toleration,
            replicas,
            new TreeMap<>(conditions),
            strategy.isEmpty() ? "" : ", " + strategy,
            marked ? ", marked" : "",
            paused ? ", paused" : "");
  }
}

package dev.hygiene.benchmarks.histories;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the user, and the operator's own logic, want at present. */
final class Wishes {
  String config = "a";
  String image = "app-0";
  int replicas = 1;
  boolean paused;

  /** Whether the primary should have the operator's finalizer and label. */
  boolean marked = true;

  /** The reason of each of the operator's conditions, by type. */
  Map<String, String> conditions = Map.of(Operator.READY, "R0");

  /** Takes a step that changes a wish, and returns them all. */
  String change(History.Step step, Store store) {
    String reason = "R" + step.pick(0, 2);
    switch (step.action()) {
      case WANT_CONFIG -> config = List.of("a", "a", "b", "c").get(step.pick(0, 4));
      case WANT_IMAGE -> image = "app-" + step.pick(0, 2);
      case WANT_REPLICAS -> replicas = 1 + step.pick(0, 3);
      case WANT_METADATA -> marked = !marked;
      case PAUSE -> paused = !paused;
      default ->
          conditions =
              step.pick(1, 2) == 0 && store.keepsStatus()
                  ? Map.of(Operator.READY, reason, Operator.DEGRADED, reason)
                  : Map.of(Operator.READY, reason);
    }
    return "[config %s, %s, %d replicas, %s%s%s]"
        .formatted(
            config,
            image,
            replicas,
            new TreeMap<>(conditions),
            marked ? ", marked" : "",
            paused ? ", paused" : "");
  }
}

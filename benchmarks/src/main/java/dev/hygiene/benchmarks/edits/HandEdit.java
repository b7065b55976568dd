package dev.hygiene.benchmarks.edits;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Map;

/** Someone swaps one alternative of an aspect for another, and leaves the rest as it is stored. */
record HandEdit(Aspect aspect, int from, int to) {
  static final String MANAGER = "kubectl-edit";

  /** A copy of the stored object with this edit made. */
  Map<String, Object> madeIn(Map<String, Object> stored) {
    Map<String, Object> edited = Trees.copyMap(stored);
    Map<String, Object> spec = Trees.open(edited, "spec");
    aspect.in(spec).keySet().removeAll(aspect.fields(from).keySet());
    aspect.put(to, spec);
    return edited;
  }

  @Override
  public String toString() {
    return "at /%s, %s -> %s"
        .formatted(
            String.join("/", aspect.place()),
            Json.write(aspect.fields(from)),
            Json.write(aspect.fields(to)));
  }
}

package dev.hygiene.random.edits;

import static java.util.stream.Collectors.joining;

import dev.hygiene.random.Json;
import dev.hygiene.random.Trees;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An edit as kubectl edit makes it: it swaps one alternative of an {@link Aspect} for another, and
 * leaves the rest as it is stored.
 */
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

  /** Whether the edit writes an empty struct at this path. managedFields may not record that. */
  boolean empties(String path) {
    String place = Stream.concat(Stream.of(".spec"), aspect.place().stream()).collect(joining("."));
    return aspect.fields(to).entrySet().stream()
        .anyMatch(
            field ->
                Map.of().equals(field.getValue()) && path.equals(place + "." + field.getKey()));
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

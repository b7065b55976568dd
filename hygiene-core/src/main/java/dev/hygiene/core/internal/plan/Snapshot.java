package dev.hygiene.core.internal.plan;

import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What an author has passed, frozen, so that changing the object later changes nothing.
 *
 * @param content gives the tree, without identity and server metadata
 * @param json its source, if it was serialised; the tree is then parsed only when it is needed
 * @param mayHoldBlank false if it is sure to hold neither a null nor an empty text
 */
public record Snapshot(
    Supplier<Map<String, Object>> content, @Nullable String json, boolean mayHoldBlank) {
  /** Of a serialised object. */
  public static Snapshot of(String json, Supplier<Map<String, Object>> content) {
    return new Snapshot(content, json, json.contains("null") || json.contains("\"\""));
  }

  /** Of a tree that nothing else holds. */
  public static Snapshot of(Map<String, Object> content, boolean mayHoldBlank) {
    return new Snapshot(() -> content, null, mayHoldBlank);
  }

  @Override
  public String toString() {
    return "Snapshot";
  }
}

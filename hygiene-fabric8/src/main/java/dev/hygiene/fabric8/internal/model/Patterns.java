package dev.hygiene.fabric8.internal.model;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Text;
import java.util.ArrayList;
import java.util.List;

/** Parses the path patterns of options such as {@code leaveToOthers}. */
public final class Patterns {
  private Patterns() {}

  /**
   * Parses each text as a pattern.
   *
   * @throws IllegalArgumentException if one is malformed, or names no field
   */
  public static List<Path> parse(String... texts) {
    List<Path> patterns = new ArrayList<>();
    for (String text : texts) {
      Path pattern = Path.parse(FieldPath.parse(text).toString());
      if (pattern.prefix(1).name().isEmpty()) {
        throw new IllegalArgumentException(
            Text.value(text) + " names no field. Start it with one, as in .spec.replicas.");
      }
      patterns.add(pattern);
    }
    return patterns;
  }
}

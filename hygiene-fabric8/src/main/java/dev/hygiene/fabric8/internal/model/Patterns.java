package dev.hygiene.fabric8.internal.model;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Text;
import java.util.ArrayList;
import java.util.List;

/** Reads the path patterns that authors give as options. */
public final class Patterns {
  private Patterns() {}

  /**
   * The patterns.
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

package dev.hygiene.core.internal.merge;

import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fields whose stored value must stay, whatever desired says. They are then {@link
 * LeftToOthers}.
 */
public final class StoredValues {
  private static final Set<String> NOT_GENERATED = Set.of("metadata", "status");
  private static final List<String> DATA = List.of("data", "binaryData");

  private StoredValues() {}

  /**
   * The fields of a generated object that have a value already. For example, if desired has the
   * keys {@code password} and {@code token}, and live only the first, the result is {@code
   * .data.password}. A list counts as one value.
   */
  public static List<Path> ofGenerated(Map<String, Object> desired, Map<String, Object> live) {
    List<Path> stored = new ArrayList<>();
    desired.forEach(
        (name, value) ->
            collect(
                Path.of(name),
                value,
                NOT_GENERATED.contains(name) ? null : live.get(name),
                stored));
    return stored;
  }

  /** The paths of those keys of a ConfigMap or Secret that desired has dropped. */
  public static List<Path> ofDropped(Set<String> keys, Map<String, Object> desired) {
    return keys.stream()
        .filter(key -> DATA.stream().allMatch(map -> Trees.get(desired, map, key) == null))
        .flatMap(key -> DATA.stream().map(map -> Path.of(map, key)))
        .toList();
  }

  private static void collect(
      Path path, @Nullable Object desired, @Nullable Object live, List<Path> stored) {
    if (Trees.isMap(desired) && Trees.isMap(live)) {
      Trees.map(desired)
          .forEach(
              (name, value) -> collect(path.field(name), value, Trees.get(live, name), stored));
    } else if (live != null) {
      stored.add(path);
    }
  }
}

package dev.hygiene.core.internal.plan;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Map;

/** What a plan would do to an object's tree, where a dry run cannot show it. Edits are in place. */
public final class Prediction {
  private Prediction() {}

  /** Removes what goes only after a takeover, which a dry run of the apply knows nothing of. */
  public static void afterTakeover(Plan plan, Map<String, Object> reply) {
    for (Difference difference : plan.differences()) {
      Path path = difference.path();
      Object holder = path.parent().valueIn(reply);
      if (difference.kind() != Change.Kind.REMOVED || path.valueIn(reply) == null) {
        continue;
      }
      if (Trees.isList(holder)) {
        Trees.list(holder).remove(path.valueIn(reply));
      } else {
        Trees.map(holder).remove(path.name());
      }
    }
  }

  /** Puts a patch into an object that the server does not have, and so cannot patch. */
  public static void of(Patch patch, Map<String, Object> object) {
    merge(Trees.map(patch.content()), object);
    for (Object operation : Trees.list(patch.content())) {
      // The one JSON patch that is not followed by an apply sets a field of the metadata.
      if ("add".equals(Trees.get(operation, "op"))) {
        String pointer = String.valueOf(Trees.get(operation, "path"));
        Trees.open(object, "metadata")
            .put(pointer.substring(pointer.lastIndexOf('/') + 1), Trees.get(operation, "value"));
      }
    }
  }

  private static void merge(Map<String, Object> patch, Map<String, Object> object) {
    patch.forEach(
        (name, value) -> {
          if (Trees.isMap(value)) {
            merge(Trees.map(value), Trees.open(object, name));
          } else {
            object.compute(name, (unused, old) -> value);
          }
        });
  }
}

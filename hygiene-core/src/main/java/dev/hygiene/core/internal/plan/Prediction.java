package dev.hygiene.core.internal.plan;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Predicts a plan's effect for a preview, where a dry run cannot show it. It edits the given tree
 * in place.
 */
public final class Prediction {
  private Prediction() {}

  /** Makes all the plan's changes. It does not add the defaults that the server would. */
  public static void change(Plan plan, Map<String, Object> object) {
    for (Difference difference : plan.differences()) {
      if (difference.desired() != null) {
        put(difference.path(), Trees.copy(difference.desired()), object);
      }
    }
    remove(plan, object);
  }

  /** Makes only the plan's removals. A dry run misses those that depend on a takeover. */
  public static void remove(Plan plan, Map<String, Object> object) {
    List<Difference> differences = plan.differences();
    // Backwards, so that removing an item does not shift the indexes that are still to come.
    for (int i = differences.size() - 1; i >= 0; i--) {
      Difference difference = differences.get(i);
      Path path = difference.path();
      Object holder = path.parent().valueIn(object);
      if (difference.kind() == Change.Kind.REMOVED && path.valueIn(object) != null) {
        if (Trees.isList(holder)) {
          Trees.list(holder).remove(Trees.list(holder).lastIndexOf(path.valueIn(object)));
        } else {
          Trees.map(holder).remove(path.name());
        }
      }
    }
  }

  private static void put(Path path, @Nullable Object value, Map<String, Object> object) {
    if (path.parent().valueIn(object) == null) {
      put(path.parent(), path.name().isEmpty() ? new ArrayList<>() : new LinkedHashMap<>(), object);
    }
    Object holder = path.parent().valueIn(object);
    if (!Trees.isList(holder)) {
      Trees.map(holder).put(path.name(), value);
    } else if (path.valueIn(object) == null) {
      Trees.list(holder).add(value);
    } else {
      Trees.list(holder).set(Trees.list(holder).lastIndexOf(path.valueIn(object)), value);
    }
  }
}

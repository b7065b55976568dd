package dev.hygiene.test.internal;

import dev.hygiene.core.internal.tree.Trees;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an object's metadata says about its deletion. */
public final class Deletions {
  /** The finalizer of a deletion that leaves the object's dependents in place. */
  public static final String ORPHAN = "orphan";

  /** The finalizer of a deletion that waits for the object's dependents to go. */
  public static final String FOREGROUND = "foregroundDeletion";

  private Deletions() {}

  public static boolean isBeingDeleted(@Nullable Map<String, Object> object) {
    return Trees.get(object, "metadata", "deletionTimestamp") != null;
  }

  public static List<Object> finalizersOf(@Nullable Map<String, Object> object) {
    return Trees.list(Trees.get(object, "metadata", "finalizers"));
  }
}

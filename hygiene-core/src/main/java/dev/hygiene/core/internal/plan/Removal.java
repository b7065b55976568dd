package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.fields.Copy;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Asks for the deletion of the very object that the target's uid names.
 *
 * @param owner if not null, the uid of an owner whose child it must be
 * @param orphan whether what it owns stays
 */
public record Removal(Target target, @Nullable String owner, boolean orphan) implements Intent {
  /** Whether this manager has applied the object, and the owner with this uid controls it. */
  public static boolean isChild(Options options, Copy live, String owner) {
    Owner controller = Owner.controllerOf(Map.of("metadata", live.metadata()));
    return controller != null
        && controller.uid().equals(owner)
        && live.managedFields().stream()
            .anyMatch(entry -> entry.isApplyOf(options.manager(), OBJECT));
  }

  @Override
  public String part() {
    return OBJECT;
  }

  Decision plan(Options options, Live live) {
    if (!live.isFresh()) {
      return new Decision.NeedsRead();
    }
    return live.copy().isDeleting() || (owner != null && !isChild(options, live.copy(), owner))
        ? new Decision.Gone()
        : new Decision.Delete(orphan);
  }
}

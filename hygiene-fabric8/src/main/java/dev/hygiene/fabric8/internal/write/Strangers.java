package dev.hygiene.fabric8.internal.write;

import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.error.ForeignObjectException;
import dev.hygiene.fabric8.internal.model.Models;
import io.fabric8.kubernetes.api.model.HasMetadata;

/** Keeps an operator from seizing an object that merely has the name of one of its children. */
final class Strangers {
  private Strangers() {}

  /**
   * Throws if desired has a controller, and live shows neither that owner nor a manager of ours.
   */
  static void refuse(Intent intent, HasMetadata live, Settings settings) {
    for (Object owner : Trees.list(Trees.get(intent.tree(), "metadata", "ownerReferences"))) {
      if (Boolean.TRUE.equals(Trees.get(owner, "controller"))
          && !isOwnedBy(live, owner)
          && !isWrittenByUs(live, settings)) {
        throw new ForeignObjectException(
            intent.ref.toString(), Trees.get(owner, "kind") + " " + Trees.get(owner, "name"));
      }
    }
  }

  private static boolean isOwnedBy(HasMetadata live, Object owner) {
    return live.hasOwnerReferenceFor(String.valueOf(Trees.get(owner, "uid")));
  }

  // Putting a label or a finalizer on a user's object does not make it ours, so our patches do not
  // count.
  private static boolean isWrittenByUs(HasMetadata live, Settings settings) {
    return Models.entries(live).stream()
        .anyMatch(
            entry ->
                entry.isApplyOf(settings.manager(), "")
                    || settings.predecessors().contains(entry.manager())
                    || wroteContent(entry, settings.manager()));
  }

  private static boolean wroteContent(ManagedEntry entry, String manager) {
    return entry.manager().equals(manager)
        && entry.subresource().isEmpty()
        && entry.paths().stream().anyMatch(path -> !Path.of("metadata").covers(path));
  }
}

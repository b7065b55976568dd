package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.stored.ChildLabels;
import dev.hygiene.core.internal.stored.Marks;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Asks to delete the object that has the target's uid.
 *
 * @param labels for pruning, the set of children that the object must still be in; otherwise null.
 *     A child that has other owners too is not deleted. It only loses this owner's label and
 *     reference
 * @param spare whether to remove only that label and reference, even if the child has no other
 *     owner
 */
public record Removal(Target target, String reason, @Nullable ChildLabels labels, boolean spare)
    implements Intent {
  @Override
  public String part() {
    return OBJECT;
  }

  Decision plan(Options options, Live live) {
    if (!live.isFresh()) {
      return new Decision.NeedsRead();
    }
    Marks marks = Marks.of(target.ref(), live.copy().metadata());
    if (live.copy().isDeleting() || (labels != null && !labels.set().equals(labels.setOf(marks)))) {
      return new Decision.Gone();
    }
    return labels != null && (spare || labels.hasOtherOwner(marks))
        ? release(options, live, labels, marks)
        : new Decision.Delete(reason);
  }

  private Plan release(Options options, Live live, ChildLabels ours, Marks marks) {
    Map<String, Object> metadata = live.copy().metadata();
    Map<String, @Nullable Object> removed = new TreeMap<>();
    removed.put(ours.ownerKey(), null);
    if (ours.ofOtherOwners(marks).isEmpty()) {
      removed.put(ours.managerKey(), null);
    }
    List<Object> references = new ArrayList<>(Trees.list(metadata.get("ownerReferences")));
    references.removeIf(reference -> ours.ownerUid().equals(Trees.get(reference, "uid")));
    Object content = Map.of("metadata", Map.of("labels", removed, "ownerReferences", references));
    Difference label =
        Difference.between(
            Path.of("metadata", "labels", ours.ownerKey()),
            marks.labels().get(ours.ownerKey()),
            null);
    return Plan.ofMetadata(
        new Patch(Patch.Type.MERGE, "", content, true),
        List.of(label),
        options.masksFor(this),
        live);
  }
}

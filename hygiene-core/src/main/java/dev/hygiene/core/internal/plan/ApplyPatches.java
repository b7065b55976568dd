package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.restart.Rollout;
import dev.hygiene.core.internal.stored.GenerateNameMark;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The requests of one apply, in order: ownership, emptied values, the apply itself. */
final class ApplyPatches {
  private ApplyPatches() {}

  static List<Patch> of(
      Desired desired, Live live, ThreeWayDiff diff, Rollout rollout, Map<String, Object> body) {
    List<Patch> patches = new ArrayList<>();
    List<ManagedEntry> ownership = diff.ownership();
    if (ownership != null) {
      patches.add(Patch.managedFields(ownership));
    }
    List<Map<String, @Nullable Object>> emptied = new ArrayList<>();
    for (var entry : diff.emptied().entrySet()) {
      Path path = entry.getKey();
      if (!rollout.holds(path) && Trees.isEmpty(path.valueIn(body))) {
        emptied.add(
            Patch.operation("replace", path.pointerIn(diff.pair().live()), entry.getValue()));
      }
    }
    if (!emptied.isEmpty()) {
      patches.add(Patch.json(desired.subresource(), emptied));
    }

    // An apply that owes nothing to live may overtake other writers, however busy they are. The
    // status of a custom resource ignores the uid, so only the version keeps it off a successor.
    boolean independent =
        live.isFresh()
            && !desired.isStatus()
            && desired.fieldOptions().equals(FieldOptions.NONE)
            && rollout.template() == null
            && Owner.controllerOf(body) == null
            && body.equals(desired.tree());
    DesiredAndLive pair = diff.pair();
    Map<String, Object> sent =
        desired.isStatus()
            ? body
            : GenerateNameMark.add(body, pair.canonical().stamps(), pair.live(), pair.owners());
    patches.add(new Patch(Patch.Type.APPLY, desired.subresource(), sent, !independent));
    return patches;
  }
}

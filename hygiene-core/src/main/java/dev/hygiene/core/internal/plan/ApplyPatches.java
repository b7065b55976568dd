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

/**
 * Builds the requests of one apply. In order, they are a patch of managedFields, a patch that
 * empties maps and lists, and the apply itself. The first two are seldom needed.
 */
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

    // If the body uses no value from the live object, send it without a resourceVersion, so that
    // other writers cause no conflict. A status always has one: the server ignores the uid in a
    // custom resource's status, so only the version keeps it off a new object of the same name.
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

package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.children.KindRules;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.format.RestartFormat;
import dev.hygiene.core.internal.rollout.PodTemplates;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to replace an object whose edit was refused as immutable.
 *
 * @param removal what deletes it
 * @param creation what then creates its successor
 */
public record Succession(Removal removal, Plan creation) {
  private static final Path BASELINE = Path.of("metadata", "annotations", RestartFormat.INPUTS);

  /**
   * Null if it must stay: it is not ours, or a pause protects its pods.
   *
   * @param refused what the planner had decided
   */
  public static @Nullable Succession of(
      Options options, Desired desired, Copy live, Decision refused, Memory memory) {
    Target target = desired.target();
    boolean orphan = KindRules.leavesPods(target.ref().apiKind());
    List<ManagedEntry> writers =
        live.managedFields().stream().filter(entry -> !holdsOnlyStrays(entry, desired)).toList();
    if (!Owner.showsUs(writers, options) || (desired.isPaused() && !orphan)) {
      return null;
    }
    Map<String, Object> body = Planner.firstBody(options, desired);
    Path template = PodTemplates.find(body);
    // Pods that stay roll unless the template is spelled as before, and have read what they have
    // read.
    if (orphan && template != null && refused instanceof Plan plan) {
      carry(template, plan.lastPatch().content(), body);
      carry(BASELINE, plan.lastPatch().content(), body);
    }
    desired.fieldOptions().leftToOthers().forEach(path -> carry(path, live.content(false), body));
    Target stored = new Target(target.ref(), target.shape(), target.builtIn(), live.uid());
    return new Succession(
        new Removal(stored, null, orphan), Planner.creation(desired, body, memory));
  }

  /** A refused apply may have seized {@link Strays} first, which does not make the object ours. */
  private static boolean holdsOnlyStrays(ManagedEntry entry, Desired desired) {
    return entry.time().isEmpty()
        && entry.paths().stream().allMatch(path -> path.valueIn(desired.tree()) == null);
  }

  private static void carry(Path path, Object from, Map<String, Object> to) {
    Object value = path.valueIn(from);
    Object holder = path.parent().valueIn(to);
    if (value != null && !path.name().isEmpty() && Trees.isMap(holder)) {
      Trees.map(holder).put(path.name(), Trees.copy(value));
    }
  }
}

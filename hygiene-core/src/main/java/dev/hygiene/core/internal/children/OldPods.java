package dev.hygiene.core.internal.children;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.restart.PodTemplates;
import dev.hygiene.core.internal.restart.RolloutStatus;
import dev.hygiene.core.internal.stored.OwnKeys;
import dev.hygiene.core.internal.stored.OwnerRecord;
import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.ObjectRef;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The annotation on a workload that names the objects which its earlier pod templates needed and
 * its present one does not. It is sent in the same write as the new template, so a crash cannot
 * separate the two. It counts only until the roll has finished, and the next write after that
 * removes it.
 *
 * <p>For example, a Deployment mounts the ConfigMap {@code web-1}, and desired mounts {@code
 * web-2}. The write stores {@code v1:ConfigMap/web-1}, and pruning keeps {@code web-1} while old
 * pods run.
 */
public final class OldPods {

  private OldPods() {}

  /** What the pods of earlier templates may still need. */
  public static Set<String> needs(ApiKind kind, Copy workload) {
    String stored = PodTemplates.annotation(workload.content(false), OwnKeys.OLD_PODS_NEED);
    return stored == null || RolloutStatus.isRolledOut(kind, workload)
        ? Set.of()
        : OwnerRecord.parse(stored);
  }

  /** Whether the annotation for a write depends on the workload's status. */
  public static boolean dependsOnStatus(ObjectRef ref, Copy live, Map<String, Object> body) {
    return PodTemplates.annotation(live.content(false), OwnKeys.OLD_PODS_NEED) != null
        || !dropped(ref, live, body).isEmpty();
  }

  /** The annotation to send with a body; null for none. */
  public static @Nullable String after(ObjectRef ref, Copy live, Map<String, Object> body) {
    Set<String> needs = new TreeSet<>(needs(ref.apiKind(), live));
    if (!needs.isEmpty() || RolloutStatus.mayHavePods(live)) {
      needs.addAll(dropped(ref, live, body));
    }
    needs.removeAll(Needs.of(ref, body).required());
    return OwnerRecord.format(needs);
  }

  private static Set<String> dropped(ObjectRef ref, Copy live, Map<String, Object> body) {
    return PodTemplates.find(live.content(false)) == null
        ? Set.of()
        : Needs.of(ref, live.content(false)).beyond(Needs.of(ref, body));
  }
}

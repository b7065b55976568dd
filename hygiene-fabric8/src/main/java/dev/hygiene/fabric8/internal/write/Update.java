package dev.hygiene.fabric8.internal.write;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.internal.rollout.Rollout;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The requests of one update, in order: ownership, a dry run, emptied values, the apply. Most need
 * only the last.
 */
final class Update<T extends HasMetadata> {
  private final Context context;
  private final Intent intent;
  private final Inspection inspection;
  private final Rollout rollout;
  private T current;
  private Inspection afterwards;
  private RestartDecision restart = RestartDecision.NONE;

  Update(Context context, Intent intent, T live, Inspection inspection, Rollout rollout) {
    this.context = context;
    this.intent = intent;
    this.inspection = inspection;
    this.rollout = rollout;
    this.current = live;
    this.afterwards = inspection;
  }

  /** Sends what is needed, and returns the stored object. */
  T send() {
    boolean needed = !rollout.differences().isEmpty();
    if (needed && inspection.movesOwnership()) {
      // The status subresource ignores managedFields in a request, so this goes to the object
      // itself.
      List<Map<String, Object>> entries =
          inspection.takeover.entries().stream().map(ManagedEntry::toTree).toList();
      current =
          context.requests.replace(
              current, "", version(), Map.of("/metadata/managedFields", entries));
    }
    Rollout.Plan plan =
        rollout.plan(body -> context.models.liveTree(apply(body, true, true), false));
    restart = plan.restart();
    if (!needed) {
      return current;
    }
    Map<String, Object> emptied = new LinkedHashMap<>();
    inspection
        .emptied()
        .forEach(
            (path, empty) -> {
              if (!rollout.holds(path) && Trees.isEmpty(path.valueIn(plan.body()))) {
                emptied.put(path.pointerIn(inspection.pair.live()), empty);
              }
            });
    if (!emptied.isEmpty()) {
      current = context.requests.replace(current, intent.subresource, version(), emptied);
    }
    store(plan.body());
    if (droppedTooMuch()) {
      store(plan.body());
    }
    restart = rollout.outcome(plan, afterwards.pair.live());
    return current;
  }

  RestartDecision restart() {
    return restart;
  }

  /** The intent, compared with the stored object. */
  Inspection afterwards() {
    return afterwards;
  }

  private void store(Map<String, Object> body) {
    current = apply(body, dependsOnLive(body), false);
    afterwards = Inspection.of(intent, current, context.settings, context.models);
  }

  // Only the uid stops an apply from re-creating a deleted object; a resourceVersion does not.
  private T apply(Map<String, Object> body, boolean guarded, boolean dryRun) {
    String uid = current.getMetadata().getUid();
    Map<String, String> preconditions =
        guarded ? Map.of("uid", uid, "resourceVersion", version()) : Map.of("uid", uid);
    return context.requests.apply(current, intent, body, preconditions, dryRun);
  }

  /**
   * What was taken from a stale copy must not undo a newer write. And the status of a custom
   * resource ignores the uid, so only the version keeps it off a later object of the same name.
   */
  private boolean dependsOnLive(Map<String, Object> body) {
    return intent.isStatus() || !intent.leftToOthers.isEmpty() || !body.equals(intent.tree());
  }

  /** Dropping a field can take the struct around it along, which only a second apply puts back. */
  private boolean droppedTooMuch() {
    return afterwards.compared().stream()
        .filter(missing -> missing.kind() == Change.Kind.ADDED && !rollout.holds(missing.path()))
        .anyMatch(
            missing ->
                inspection.compared().stream()
                    .anyMatch(
                        dropped ->
                            dropped.desired() == null
                                && dropped.path().size() > missing.path().size()
                                && missing.path().covers(dropped.path())));
  }

  private String version() {
    return current.getMetadata().getResourceVersion();
  }
}

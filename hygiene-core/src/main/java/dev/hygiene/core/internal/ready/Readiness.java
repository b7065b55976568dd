package dev.hygiene.core.internal.ready;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.restart.RolloutStatus;
import dev.hygiene.core.internal.schema.Schema;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Judges from an object's status whether its present version is ready.
 *
 * <p>A status always lags behind the spec, so the first question is which version it is about. For
 * example, a database at generation 3 has {@code Ready=True} with {@code observedGeneration: 2}.
 * That describes the database before our last write, so it is not ready.
 *
 * <p>A custom resource without a status may be new, or of a kind that never has one. Only its
 * schema tells which.
 *
 * @param justChanged whether the copy is the reply to a write that changed more than metadata
 */
public record Readiness(ObjectRef ref, Copy copy, boolean justChanged) {
  /** The conditions that say "ready" by being true. The first that an object has decides. */
  private static final List<String> READY =
      List.of("Ready", "Available", "Programmed", "Succeeded", "Complete");

  private static final List<String> STUCK = List.of("Stalled", "Failed");
  private static final List<String> PROGRESSING = List.of("Reconciling", "NotReady");

  /** The verdict for a built-in kind. */
  public Verdict ofBuiltIn() {
    return unlessDeleting(BuiltInReadiness::of);
  }

  /** The verdict for a custom resource. Its schema is asked for only if the status says nothing. */
  public Verdict ofCustom(Supplier<Schema> schema) {
    return unlessDeleting(
        status -> isOfEarlierVersion(status) ? status.unobserved() : byConditions(status, schema));
  }

  /**
   * The verdict by the author's rule, which is not asked about the status of an earlier version.
   */
  public Verdict byRule(BooleanSupplier rule) {
    return unlessDeleting(
        status -> {
          try {
            return isOfEarlierVersion(status)
                ? status.unobserved()
                : status.readyIf(rule.getAsBoolean(), "is not ready. See its status.");
          } catch (RuntimeException e) {
            // Most often the rule has read a field of the status that is not there yet.
            return status.progressing(
                "is not ready: the operator's rule for it threw "
                    + e.getClass().getSimpleName()
                    + ". See its status.");
          }
        });
  }

  private Verdict unlessDeleting(Function<Status, Verdict> rule) {
    Status status = new Status(ref, copy, justChanged);
    return copy.isDeleting()
        ? status.progressing("is being deleted. If that lasts, see its finalizers.")
        : rule.apply(status);
  }

  private boolean isOfEarlierVersion(Status status) {
    return status.isBehind(status.get())
        || status.isBehind(status.condition(readyType(status)))
        || (justChanged && hasStatus(status));
  }

  private Verdict byConditions(Status status, Supplier<Schema> schemas) {
    for (String type : STUCK) {
      if (status.is(type) && !status.isBehind(status.condition(type))) {
        return status.stuck(
            "is stuck" + status.reasonOf(type) + ". Its condition " + type + " says why.");
      }
    }
    String ready = readyType(status);
    String unready =
        PROGRESSING.stream().filter(status::is).findFirst().orElse(status.is(ready) ? "" : ready);
    if (!unready.isEmpty()) {
      return status.progressing(
          "is not ready" + status.reasonOf(unready) + ". Its condition " + unready + " says why.");
    }
    if (status.get("updatedReplicas") != null) {
      // A condition may stay true during a rollout, so the counts are read too.
      if (RolloutStatus.hasOldPods(copy)) {
        return BuiltInReadiness.withOldPods(status);
      }
      if (ready.isEmpty() && status.spec("replicas") != null) {
        return BuiltInReadiness.rollout(status);
      }
    }
    List<Object> conditions = Trees.list(status.get("conditions"));
    if (!conditions.isEmpty()) {
      return conditions.stream().allMatch(status::isBehind) ? status.unobserved() : Verdict.READY;
    }
    if (status.get("observedGeneration") != null) {
      return Verdict.READY;
    }
    Schema schema = schemas.get();
    boolean reported =
        hasStatus(status)
            ? schema.reports() != Schema.Reports.CONDITIONS
            : schema.exists() && schema.reports() == Schema.Reports.NOTHING;
    return status.readyIf(
        reported,
        "has not reported its state. If that lasts, check that its controller runs, or give it a rule with ChildOption.readyWhen.");
  }

  /** The type of the condition that decides; empty if the status has none of them. */
  private static String readyType(Status status) {
    return READY.stream().filter(type -> !status.condition(type).isEmpty()).findFirst().orElse("");
  }

  /** A status that nobody owns comes from the schema's defaults, or from the Java class. */
  private boolean hasStatus(Status status) {
    return !Trees.map(status.get()).isEmpty()
        && (copy.managedFields().isEmpty()
            || copy.managedFields().stream().anyMatch(entry -> entry.owns(Path.of("status"))));
  }
}

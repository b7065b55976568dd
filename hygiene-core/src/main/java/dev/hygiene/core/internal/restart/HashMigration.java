package dev.hygiene.core.internal.restart;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.stored.RestartInputs;
import dev.hygiene.core.internal.stored.StoredBaseline;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Converts the baseline of a workload that had a hand-built restart hash and is now listed in
 * {@code applyChildren}, which builds the hash from the pod template's references.
 *
 * <p>For example, the old baseline calls a ConfigMap {@code config} and covers all its keys. The
 * new one calls it {@code ConfigMap/web} and covers only the keys that pods use. That difference
 * must not roll the pods, but an edit of the ConfigMap that has not reached them yet must.
 */
public final class HashMigration {
  /**
   * Stored among the {@code introduced} names of every baseline that {@code applyChildren} writes.
   */
  public static final String MARK = "applyChildren";

  private HashMigration() {}

  /** Whether the baseline comes from a hand-built hash, and must be converted. */
  public static boolean isDue(@Nullable String baseline) {
    return StoredBaseline.isWellFormed(baseline) && !isDone(baseline);
  }

  /** Whether {@code applyChildren} has written or converted the baseline. */
  public static boolean isDone(@Nullable String baseline) {
    return StoredBaseline.introducedIn(baseline).contains(MARK);
  }

  /**
   * The workload's baseline, converted to the names and keys of these inputs.
   *
   * @param isOurs whether a field manager is this operator or one that it takes over from
   */
  public static String baseline(
      RestartInputs inputs, Workload workload, InputHistory history, Predicate<String> isOurs) {
    Map<String, Copy> stored = requireNonNullElse(history.stored(), Map.of());
    return inputs.convert(
        requireNonNull(workload.baseline()),
        history.before(write -> false, inputs, isOurs),
        name ->
            // Recording a waiting roll is an apply of ours that follows the input's change, so
            // timestamps cannot show that change.
            stored.containsKey(name)
                && (workload.notes().waiting() != null
                    || isWrittenAfter(requireNonNull(stored.get(name)), workload)),
        workload.wasRolledBack());
  }

  /**
   * Whether the input's data may have changed after our last apply of the workload. Timestamps have
   * one-second precision, so within one second the resourceVersions decide.
   */
  private static boolean isWrittenAfter(Copy input, Workload workload) {
    int margin = input.version() > workload.copy().version() ? 0 : 1;
    return DataWriters.of(input, key -> true).entries().stream()
        .anyMatch(entry -> entry.time().compareTo(workload.appliedAt()) >= margin);
  }
}

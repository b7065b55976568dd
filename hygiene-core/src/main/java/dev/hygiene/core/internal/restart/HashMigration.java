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
 * Moves a workload from a hash that was built by hand to one that is made from its references. The
 * two name their inputs differently and choose other keys, which is no reason to roll. A change
 * that was still to reach the pods is one.
 */
public final class HashMigration {
  /** Stands among the introduced names of a baseline that has been moved, or needed no move. */
  public static final String MARK = "applyChildren";

  private HashMigration() {}

  /** Whether this is a baseline that was built by hand. */
  public static boolean isDue(@Nullable String baseline) {
    return StoredBaseline.isWellFormed(baseline) && !isDone(baseline);
  }

  /** Whether this baseline has the mark. */
  public static boolean isDone(@Nullable String baseline) {
    return StoredBaseline.introducedIn(baseline).contains(MARK);
  }

  /**
   * The workload's baseline in the terms of these inputs.
   *
   * @param isOurs whether a field manager is this operator or one that it takes over from
   */
  public static String baseline(
      RestartInputs inputs, Workload workload, InputHistory history, Predicate<String> isOurs) {
    Map<String, Copy> stored = requireNonNullElse(history.stored(), Map.of());
    return inputs.renaming(
        requireNonNull(workload.baseline()),
        history.before(rewrite -> false, inputs, isOurs),
        name ->
            // The note of a wait is a write of ours, and later than the change that waits.
            stored.containsKey(name)
                && (workload.notes().waiting() != null
                    || isWrittenAfter(requireNonNull(stored.get(name)), workload)),
        workload.wasRolledBack());
  }

  /** Times are whole seconds, so within one the versions decide. */
  private static boolean isWrittenAfter(Copy input, Workload workload) {
    int margin = input.version() > workload.copy().version() ? 0 : 1;
    return DataWriters.of(input, key -> true).entries().stream()
        .anyMatch(entry -> entry.time().compareTo(workload.appliedAt()) >= margin);
  }
}

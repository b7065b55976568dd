package dev.hygiene.core.internal.restart;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether a workload's pods have read its inputs as they are now, and what to store either way.
 *
 * @param reasons why pods should restart; empty if they need not
 * @param baseline the annotation to store for as long as they have not; null for none
 * @param roll what to store with a new template; null if the apply has no hash
 * @param due whether the inputs call for that new template
 * @param rewrite the number of the last {@link ConfigWrite} that this check took into account
 * @param need what must be fetched before the check is certain; null if nothing
 */
public record RestartCheck(
    List<String> reasons,
    @Nullable String baseline,
    @Nullable Roll roll,
    boolean due,
    @Nullable RollBackoff brake,
    long rewrite,
    @Nullable Need need) {
  /** For an object that has no pods to restart. */
  public static final RestartCheck NONE = unchanged(null);

  /**
   * The two annotations after a roll.
   *
   * @param hash null if the template has no room for one
   */
  public record Roll(@Nullable String hash, String baseline) {}

  /** What a check may ask for. */
  public enum Need {
    /** The workload's status. */
    STATUS,
    /** The stored ConfigMaps and Secrets. */
    INPUTS,
    PODS
  }

  /** For an apply without a hash, which keeps the baseline unless that would hide a rollback. */
  public static RestartCheck withoutInputs(Workload workload) {
    return unchanged(workload.wasRolledBack() ? null : workload.annotation());
  }

  private static RestartCheck unchanged(@Nullable String baseline) {
    return new RestartCheck(List.of(), baseline, null, false, null, 0, null);
  }
}

package dev.hygiene.core.internal.restart;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether a workload's pods have read its present inputs, and which annotations to store with and
 * without a roll.
 *
 * @param reasons why pods should restart; empty if they need not
 * @param baseline the annotation to store until they restart; null for none
 * @param roll the annotations to store with a new template; null if the apply has no hash
 * @param due whether the inputs require a new template
 * @param backoff delays the roll if it seems to be part of a loop; null if it need not wait
 * @param lastConfigWrite the number of the last {@link ConfigWrite} that this check took into
 *     account
 * @param need what must be fetched before this result can be relied on; null if nothing
 */
public record RestartCheck(
    List<String> reasons,
    @Nullable String baseline,
    @Nullable Roll roll,
    boolean due,
    @Nullable RollBackoff backoff,
    long lastConfigWrite,
    @Nullable Need need) {
  /** For an object that has no pods to restart. */
  public static final RestartCheck NONE = unchanged(null);

  /**
   * The restart-hash and restart-inputs annotations after a roll.
   *
   * @param hash null if the CRD allows no annotations on the template
   */
  public record Roll(@Nullable String hash, String baseline) {}

  /** Data that is fetched only when a check turns out to need it. */
  public enum Need {
    /** The workload's status. */
    STATUS,
    /** The stored ConfigMaps and Secrets. */
    INPUTS,
    PODS
  }

  /**
   * The result for an apply without a restart hash. It sends the stored baseline again, except
   * after a rollback, since owning the baseline again would erase the evidence of that rollback.
   */
  public static RestartCheck withoutInputs(Workload workload) {
    return unchanged(workload.wasRolledBack() ? null : workload.annotation());
  }

  private static RestartCheck unchanged(@Nullable String baseline) {
    return new RestartCheck(List.of(), baseline, null, false, null, 0, null);
  }
}

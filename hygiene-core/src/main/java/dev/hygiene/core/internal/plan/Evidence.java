package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.rollout.InputHistory;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the planner is told besides the object itself.
 *
 * @param now in milliseconds
 * @param dryRun the content that the server would store, once {@link Decision.NeedsDryRun} has been
 *     answered
 * @param ownersListed whether {@link Decision.NeedsOwners} has been answered
 * @param mayAsk false for a preview that sends nothing, which must take every doubt as a change
 */
public record Evidence(
    long now,
    InputHistory inputs,
    @Nullable Map<String, Object> dryRun,
    boolean ownersListed,
    boolean mayAsk) {
  /** Before any question has been answered. */
  public static Evidence of(long now, InputHistory inputs, boolean mayAsk) {
    return new Evidence(now, inputs, null, false, mayAsk);
  }

  /** The answer to {@link Decision.NeedsInputs}: those that exist, by the input's name. */
  public Evidence withInputs(Map<String, Copy> stored) {
    return new Evidence(now, inputs.withStored(stored), dryRun, ownersListed, mayAsk);
  }

  /** The answer to {@link Decision.NeedsDryRun}. */
  public Evidence withDryRun(Copy reply) {
    return new Evidence(now, inputs, reply.content(false), ownersListed, mayAsk);
  }

  /** After the answer to {@link Decision.NeedsOwners}, which is the new live object. */
  public Evidence withOwnersListed() {
    return new Evidence(now, inputs, dryRun, true, mayAsk);
  }

  @Override
  public String toString() {
    return "Evidence";
  }
}

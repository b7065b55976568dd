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
 * @param mayAsk false for a preview that sends nothing, which must take every doubt as a change
 */
public record Evidence(
    long now, InputHistory inputs, @Nullable Map<String, Object> dryRun, boolean mayAsk) {
  /** The answer to {@link Decision.NeedsInputs}: those that exist, by the input's name. */
  public Evidence withInputs(Map<String, Copy> stored) {
    return new Evidence(now, inputs.withStored(stored), dryRun, mayAsk);
  }

  /** The answer to {@link Decision.NeedsDryRun}. */
  public Evidence withDryRun(Copy reply) {
    return new Evidence(now, inputs, reply.content(false), mayAsk);
  }

  @Override
  public String toString() {
    return "Evidence";
  }
}

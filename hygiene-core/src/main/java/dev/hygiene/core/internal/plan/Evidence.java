package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.restart.InputHistory;
import dev.hygiene.core.internal.restart.RunningPods;
import dev.hygiene.core.internal.schema.Schema;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the planner is told besides the object itself.
 *
 * @param now in milliseconds
 * @param dryRun the content that the server would store, once {@link Decision.NeedsDryRun} has been
 *     answered
 * @param ownersMended whether {@link Decision.NeedsOwners} has been answered
 * @param schema that of a custom resource; null if the server has not been asked for it
 * @param pods the answer to {@link Decision.NeedsPods}
 * @param waitReason the answer to {@link Decision.NeedsPermit}: empty if the roll may go on
 * @param renewed the answer to {@link Decision.NeedsRenewal}
 * @param mayAsk false for a preview that sends nothing, which must take every doubt as a change
 */
public record Evidence(
    long now,
    InputHistory inputs,
    @Nullable Map<String, Object> dryRun,
    boolean ownersMended,
    @Nullable Schema schema,
    @Nullable RunningPods pods,
    @Nullable String waitReason,
    @Nullable Boolean renewed,
    boolean mayAsk) {
  /** Before any question has been answered. */
  public static Evidence of(
      long now, InputHistory inputs, @Nullable Schema schema, boolean mayAsk) {
    return new Evidence(now, inputs, null, false, schema, null, null, null, mayAsk);
  }

  /** The answer to {@link Decision.NeedsInputs}: those that exist, by the input's name. */
  public Evidence withInputs(Map<String, Copy> stored) {
    return new Evidence(
        now,
        inputs.withStored(stored),
        dryRun,
        ownersMended,
        schema,
        pods,
        waitReason,
        renewed,
        mayAsk);
  }

  /** The answer to {@link Decision.NeedsDryRun}. */
  public Evidence withDryRun(Copy reply) {
    return new Evidence(
        now, inputs, reply.content(false), ownersMended, schema, pods, waitReason, renewed, mayAsk);
  }

  /** After the answer to {@link Decision.NeedsOwners}, which is the new live object. */
  public Evidence withOwnersMended() {
    return new Evidence(now, inputs, dryRun, true, schema, pods, waitReason, renewed, mayAsk);
  }

  /** The answer to {@link Decision.NeedsSchema}. */
  public Evidence withSchema(Schema published) {
    return new Evidence(
        now, inputs, dryRun, ownersMended, published, pods, waitReason, renewed, mayAsk);
  }

  /** The answer to {@link Decision.NeedsPods}. */
  public Evidence withPods(RunningPods listed) {
    return new Evidence(
        now, inputs, dryRun, ownersMended, schema, listed, waitReason, renewed, mayAsk);
  }

  /** The answer to {@link Decision.NeedsPermit}. */
  public Evidence withWait(String reason) {
    return new Evidence(now, inputs, dryRun, ownersMended, schema, pods, reason, renewed, mayAsk);
  }

  /** The answer to {@link Decision.NeedsRenewal}. */
  public Evidence withRenewal(boolean holds) {
    return new Evidence(now, inputs, dryRun, ownersMended, schema, pods, waitReason, holds, mayAsk);
  }

  /** The same for a plan that must be made without another question. */
  Evidence complete() {
    return new Evidence(now, inputs, null, ownersMended, schema, pods, waitReason, renewed, false);
  }

  /** Whether the answer to {@link Decision.NeedsSchema} would be news. */
  boolean mayAskForSchemaOf(Target target) {
    return mayAsk && schema == null && !target.builtIn();
  }

  @Override
  public String toString() {
    return "Evidence";
  }
}

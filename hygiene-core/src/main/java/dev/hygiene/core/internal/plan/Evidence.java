package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.restart.InputHistory;
import dev.hygiene.core.internal.restart.RunningPods;
import dev.hygiene.core.internal.schema.Schema;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the planner knows besides the object itself, including the answers to its questions so far.
 * An answer is null until its question has been asked.
 *
 * @param now in epoch milliseconds
 * @param dryRun the answer to {@link Decision.NeedsDryRun}: the content that the server would store
 * @param ownersPatched whether the patch of {@link Decision.NeedsOwners} has been sent
 * @param schema a custom resource's schema, from the cache or as the answer to {@link
 *     Decision.NeedsSchema}
 * @param pods the answer to {@link Decision.NeedsPods}
 * @param waitReason the answer to {@link Decision.NeedsPermit}: empty if the roll may go ahead
 * @param renewed the answer to {@link Decision.NeedsRenewal}: whether the stored receipt still
 *     holds
 * @param mayAsk false if no request may be sent, as for {@code drift}. Whatever is uncertain then
 *     counts as a change
 */
public record Evidence(
    long now,
    InputHistory inputs,
    @Nullable Map<String, Object> dryRun,
    boolean ownersPatched,
    @Nullable Schema schema,
    @Nullable RunningPods pods,
    @Nullable String waitReason,
    @Nullable Boolean renewed,
    boolean mayAsk) {
  /** The evidence before any question has been answered. */
  public static Evidence of(long now, InputHistory inputs, boolean mayAsk) {
    return new Evidence(now, inputs, null, false, null, null, null, null, mayAsk);
  }

  /** Adds the answer to {@link Decision.NeedsInputs}: the objects that exist, by input name. */
  public Evidence withInputs(Map<String, Copy> stored) {
    return new Evidence(
        now,
        inputs.withStored(stored),
        dryRun,
        ownersPatched,
        schema,
        pods,
        waitReason,
        renewed,
        mayAsk);
  }

  public Evidence withDryRun(Copy reply) {
    return new Evidence(
        now,
        inputs,
        reply.content(false),
        ownersPatched,
        schema,
        pods,
        waitReason,
        renewed,
        mayAsk);
  }

  /**
   * Notes that the patch of {@link Decision.NeedsOwners} was sent. Its reply is the new live copy.
   */
  public Evidence withOwnersPatched() {
    return new Evidence(now, inputs, dryRun, true, schema, pods, waitReason, renewed, mayAsk);
  }

  public Evidence withSchema(Schema published) {
    return new Evidence(
        now, inputs, dryRun, ownersPatched, published, pods, waitReason, renewed, mayAsk);
  }

  public Evidence withPods(RunningPods listed) {
    return new Evidence(
        now, inputs, dryRun, ownersPatched, schema, listed, waitReason, renewed, mayAsk);
  }

  public Evidence withWait(String reason) {
    return new Evidence(now, inputs, dryRun, ownersPatched, schema, pods, reason, renewed, mayAsk);
  }

  public Evidence withRenewal(boolean holds) {
    return new Evidence(
        now, inputs, dryRun, ownersPatched, schema, pods, waitReason, holds, mayAsk);
  }

  /** A copy that allows no further question, and has no dry run. */
  Evidence withoutQuestions() {
    return new Evidence(now, inputs, null, ownersPatched, schema, pods, waitReason, renewed, false);
  }

  /** Whether the target is a custom resource whose schema is unknown and may be asked for. */
  boolean mayAskForSchemaOf(Target target) {
    return mayAsk && schema == null && !target.builtIn();
  }

  @Override
  public String toString() {
    return "Evidence";
  }
}

package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.canonical.Schema;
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
 * @param ownersMended whether {@link Decision.NeedsOwners} has been answered
 * @param schema that of a custom resource; null if the server has not been asked for it
 * @param mayAsk false for a preview that sends nothing, which must take every doubt as a change
 */
public record Evidence(
    long now,
    InputHistory inputs,
    @Nullable Map<String, Object> dryRun,
    boolean ownersMended,
    @Nullable Schema schema,
    boolean mayAsk) {
  /** Before any question has been answered. */
  public static Evidence of(
      long now, InputHistory inputs, @Nullable Schema schema, boolean mayAsk) {
    return new Evidence(now, inputs, null, false, schema, mayAsk);
  }

  /** The answer to {@link Decision.NeedsInputs}: those that exist, by the input's name. */
  public Evidence withInputs(Map<String, Copy> stored) {
    return new Evidence(now, inputs.withStored(stored), dryRun, ownersMended, schema, mayAsk);
  }

  /** The answer to {@link Decision.NeedsDryRun}. */
  public Evidence withDryRun(Copy reply) {
    return new Evidence(now, inputs, reply.content(false), ownersMended, schema, mayAsk);
  }

  /** After the answer to {@link Decision.NeedsOwners}, which is the new live object. */
  public Evidence withOwnersMended() {
    return new Evidence(now, inputs, dryRun, true, schema, mayAsk);
  }

  /** The answer to {@link Decision.NeedsSchema}. */
  public Evidence withSchema(Schema published) {
    return new Evidence(now, inputs, dryRun, ownersMended, published, mayAsk);
  }

  /** The same for a plan that must be made without another question. */
  Evidence complete() {
    return new Evidence(now, inputs, null, ownersMended, schema, false);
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

package dev.hygiene.fabric8.internal.send;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Decision;
import dev.hygiene.core.internal.plan.Evidence;
import dev.hygiene.core.internal.plan.Intent;
import dev.hygiene.core.internal.plan.Live;
import dev.hygiene.core.internal.plan.Planner;
import dev.hygiene.core.internal.restart.InputHistory;
import dev.hygiene.core.internal.schema.Schema;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.live.Call;
import dev.hygiene.fabric8.internal.live.LiveObjects;
import dev.hygiene.fabric8.internal.live.Seen;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.server.ApiServer;
import dev.hygiene.fabric8.internal.server.Permission;
import dev.hygiene.fabric8.internal.server.Refusal;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the pure {@link Planner} on the best copy of an object, and fetches what the planner asks
 * for. It sends only reads and dry runs.
 *
 * <p>For example, the informer's copy of a Deployment has no managedFields, and the image has
 * changed. {@link #fromCache} returns {@code NeedsRead}. {@link #answer} reads the Deployment and
 * plans again, which gives {@code NeedsPermit}, because the pods would roll. A second {@link
 * #answer} asks the roll policies, and gives the {@code Plan}.
 */
final class Planning {
  private final Settings settings;
  private final Planner planner;
  private final ApiServer server;
  private final LiveObjects live;
  private final Schemas schemas;
  private final RollGate rollGate;

  Planning(Wiring wiring, Schemas schemas, RollGate rollGate) {
    this.settings = wiring.settings();
    this.planner = new Planner(settings.options());
    this.server = wiring.server();
    this.live = wiring.live();
    this.schemas = schemas;
    this.rollGate = rollGate;
  }

  /** Decides without a request; null if the object must be read first. */
  <T extends HasMetadata> @Nullable Decided<T> fromCache(Call<T> call) {
    Seen<T> seen = live.withoutRequest(call);
    if (seen == null) {
      return null;
    }
    Decided<T> decided = decide(call, seen, evidence(call, true));
    Seen<T> reply =
        decided.decision() instanceof Decision.NeedsRead
            ? live.lastReply(call, seen.memory())
            : null;
    return reply == null ? decided : decide(call, reply, decided.evidence());
  }

  /** Decides from what the server has now. The caller holds the object's lock. */
  <T extends HasMetadata> Decided<T> fromServer(Call<T> call) {
    // Collect the evidence before the read, so that it lists no write of ours that is newer than
    // the copy.
    Evidence evidence = evidence(call, true);
    return decide(call, live.read(call), evidence);
  }

  /**
   * Decides from the call's copy without any request. Whatever only the server could tell counts as
   * a change.
   */
  <T extends HasMetadata> Decision withoutQuestions(Call<T> call) {
    Seen<T> seen = new Seen<>(call.cached(), false, live.memories().get(call.key()));
    Seen<T> reply =
        seen.live().trust() == Live.Trust.STALE ? live.lastReply(call, seen.memory()) : null;
    return decide(call, requireNonNullElse(reply, seen), evidence(call, false)).decision();
  }

  /** Fetches what the planner has asked for, and decides again. */
  <T extends HasMetadata> Decided<T> answer(Call<T> call, Decided<T> asked, ApplyContext context) {
    Decision question = asked.decision();
    Evidence evidence = asked.evidence();
    if (question instanceof Decision.NeedsSchema) {
      return decide(call, asked.seen(), evidence.withSchema(schemas.fetch(call, null)));
    }
    ObjectCopy<T> copy = requireNonNull(asked.live());
    if (question instanceof Decision.NeedsInputs inputs) {
      evidence = evidence.withInputs(read(inputs));
    } else if (question instanceof Decision.NeedsPods pods) {
      evidence = evidence.withPods(server.pods(Names.of(copy.object()), pods.selector()));
    } else if (question instanceof Decision.NeedsPermit roll) {
      evidence = evidence.withWait(rollGate.ask(call, copy, roll, context));
    } else if (question instanceof Decision.NeedsRenewal renewal) {
      evidence = evidence.withRenewal(isReceiptStillValid(call, copy, renewal));
    } else if (question instanceof Decision.NeedsDryRun dryRun) {
      evidence =
          evidence.withDryRun(server.dryRunPatch(call.ref(), call.object(), dryRun.patch(), copy));
    } else {
      return fromServer(call);
    }
    return decide(call, asked.seen(), evidence);
  }

  <T extends HasMetadata> Decided<T> decide(Call<T> call, Seen<T> seen, Evidence evidence) {
    Intent intent = call.intent();
    Live copy = seen.copy() == null ? null : seen.live();
    if (copy != null && Planner.isSettled(intent, copy, evidence)) {
      return new Decided<>(Decision.Quiet.of(copy), seen, evidence);
    }
    Schema cached =
        evidence.schema() == null
            ? schemas.cached(intent.target(), evidence.mayAsk(), evidence.now())
            : null;
    Evidence all = cached == null ? evidence : evidence.withSchema(cached);
    return new Decided<>(
        copy == null
            ? planner.planAbsent(intent, seen.memory(), all)
            : planner.plan(intent, copy, all),
        seen,
        all);
  }

  private Evidence evidence(Call<?> call, boolean mayAsk) {
    InputHistory history =
        live.configWrites().historyOf(call.intent().inputs(), call.ref().namespace());
    return Evidence.of(settings.clock().millis(), history, mayAsk);
  }

  /**
   * Reads the restart inputs that the planner has asked for. A missing one is left out, and so is
   * one that the operator may not read, unless the planner requires it.
   */
  private Map<String, Copy> read(Decision.NeedsInputs inputs) {
    Map<String, Copy> found = new HashMap<>();
    inputs
        .objects()
        .forEach(
            (name, ref) -> {
              Supplier<Optional<Copy>> get = () -> Optional.ofNullable(server.getGeneric(ref));
              (inputs.required() ? get.get() : Permission.orElse(get, Optional::empty))
                  .ifPresent(copy -> found.put(name, copy));
            });
    return found;
  }

  /**
   * Checks with dry runs whether admission webhooks still rewrite the object as an expired stored
   * receipt says. Some webhooks act only on creation, so a dry-run create is tried too. If the
   * server refuses the update, no write could change anything, so the receipt stays valid.
   */
  private boolean isReceiptStillValid(Call<?> call, Copy stored, Decision.NeedsRenewal renewal) {
    Copy updated =
        unlessRefused(() -> server.dryRunPatch(call.ref(), call.object(), renewal.patch(), stored));
    if (updated == null || renewal.isShownBy(updated, stored)) {
      return true;
    }
    Copy created =
        unlessRefused(
            () ->
                server.dryRunCreate(
                    call.ref(), call.object(), Trees.map(renewal.patch().content())));
    return created != null && renewal.isShownBy(created, stored);
  }

  private static @Nullable Copy unlessRefused(Supplier<Copy> dryRun) {
    try {
      return dryRun.get();
    } catch (KubernetesClientException e) {
      if (new Refusal(e).isTransient() || new Refusal(e).isOutdated()) {
        throw e;
      }
      return null;
    }
  }
}

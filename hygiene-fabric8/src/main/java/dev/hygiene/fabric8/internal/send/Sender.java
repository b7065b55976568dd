package dev.hygiene.fabric8.internal.send;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.compare.Diff;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.EntryVersions;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.plan.Decision;
import dev.hygiene.core.internal.plan.DesiredStatus;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.plan.MetadataEdit;
import dev.hygiene.core.internal.plan.Options;
import dev.hygiene.core.internal.plan.Patch;
import dev.hygiene.core.internal.plan.Plan;
import dev.hygiene.core.internal.plan.Review;
import dev.hygiene.core.internal.schema.Schema;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.error.ImmutableFieldException;
import dev.hygiene.fabric8.error.WriteRefusedException;
import dev.hygiene.fabric8.internal.live.Call;
import dev.hygiene.fabric8.internal.live.LiveObjects;
import dev.hygiene.fabric8.internal.live.Seen;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.server.ApiServer;
import dev.hygiene.fabric8.internal.server.Permission;
import dev.hygiene.fabric8.internal.server.Refusal;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Carries out one call, from the cached copy to the result. The planner makes the decisions; {@link
 * #converge} gets the object, runs the planner, answers its questions, sends the plan and reviews
 * the reply.
 *
 * <p>For example, an operator applies a Deployment with a new image, and an autoscaler has just
 * changed its replicas. The plan is made from the informer's copy and names that copy's
 * resourceVersion, so the server answers 409. The second attempt reads the Deployment, plans again,
 * and succeeds. The review of the reply leaves a receipt, so the next call returns from {@link
 * #send} with no lock and no request.
 */
final class Sender {
  /** Each retry starts with a new read, so only an object that changes constantly uses them all. */
  private static final int MAX_ATTEMPTS = 10;

  private final Options options;
  private final ApiServer server;
  private final LiveObjects live;
  private final Schemas schemas;
  private final RollGate rollGate;
  private final Planning planning;
  private final Reporter reporter;
  private final Safeguards safeguards;
  private final Recreation recreation;
  private final Fights fights;
  private final UnstableFieldDetector unstableFields;

  Sender(Wiring wiring) {
    this.options = wiring.settings().options();
    this.server = wiring.server();
    this.live = wiring.live();
    this.schemas = new Schemas(server.openApi(), wiring.listeners(), wiring.settings().clock());
    this.rollGate = new RollGate(wiring);
    this.planning = new Planning(wiring, schemas, rollGate);
    this.reporter = new Reporter(wiring.listeners(), wiring.settings().previewLog());
    this.safeguards = new Safeguards(wiring);
    this.recreation = new Recreation(wiring, this, planning, reporter);
    this.fights = new Fights(wiring.settings(), wiring.listeners());
    this.unstableFields = new UnstableFieldDetector(wiring.listeners());
  }

  /** What the call would do. It sends nothing and remembers nothing. */
  Decision drift(Call<?> call) {
    return planning.withoutQuestions(call);
  }

  Schema schemaOf(Call<?> call) {
    return schemas.fetch(call, null);
  }

  /** Answers a {@link Lookup}. Listeners are not notified. */
  <T extends HasMetadata> Optional<T> lookUp(Call<T> call) {
    Decided<T> cached = planning.fromCache(call);
    Decided<T> decided =
        cached == null || cached.decision() instanceof Decision.Question
            ? live.locked(call.key(), () -> planning.fromServer(call))
            : cached;
    ObjectCopy<T> found = decided.decision() instanceof Decision.Quiet ? decided.live() : null;
    return found == null ? Optional.empty() : Optional.of(found.object());
  }

  <T extends HasMetadata> ApplyResult<T> send(Call<T> call, ApplyContext context) {
    return send(call, planning.fromCache(call), context);
  }

  /** As {@link #send}, if the cached copy shows that there is nothing to send; otherwise null. */
  <T extends HasMetadata> @Nullable ApplyResult<T> sendIfQuiet(Call<T> call, ApplyContext context) {
    Decided<T> cached = planning.fromCache(call);
    return cached != null && cached.decision() instanceof Decision.Quiet
        ? send(call, cached, context)
        : null;
  }

  private <T extends HasMetadata> ApplyResult<T> send(
      Call<T> call, @Nullable Decided<T> cached, ApplyContext context) {
    ApplyResult<T> result = null;
    try {
      if (cached != null && cached.decision() instanceof Decision.Quiet quiet) {
        live.memories().offer(call.key(), cached.seen().memory(), quiet.memory());
        result = unchanged(call, cached, quiet);
      } else {
        result =
            live.locked(
                call.key(),
                () ->
                    converge(
                        call,
                        isCurrent(call, cached) ? cached : planning.fromCache(call),
                        context));
      }
      reporter.ended(call, result);
      return result;
    } catch (KubernetesClientException e) {
      reporter.failed(call, e);
      throw e;
    } finally {
      rollGate.ended(call, result, context);
    }
  }

  /** False if another thread has updated the object's memory while this one waited for the lock. */
  private boolean isCurrent(Call<?> call, @Nullable Decided<?> decided) {
    return decided == null || decided.seen().memory().equals(live.memories().get(call.key()));
  }

  /**
   * Carries out a call, and starts over with a read whenever another writer has changed the object
   * first. The caller holds the object's lock.
   *
   * @param first the decision from a cached copy; null to start with a read
   */
  <T extends HasMetadata> ApplyResult<T> converge(
      Call<T> call, @Nullable Decided<T> first, ApplyContext context) {
    long writeNumber = beginConfigWrite(call);
    Decided<T> replyLost = null;
    for (int attempt = 1; ; attempt++) {
      boolean mayRetry = attempt < MAX_ATTEMPTS;
      Decided<T> decided = attempt == 1 && first != null ? first : planning.fromServer(call);
      KubernetesClientException error;
      try {
        while (decided.decision() instanceof Decision.Question) {
          decided =
              decided.decision() instanceof Decision.NeedsOwners needsOwners
                  ? patchOwners(call, decided, needsOwners)
                  : planning.answer(call, decided, context);
        }
        // If the reply to a write was lost and now nothing is left to do, that write was stored.
        return replyLost != null && decided.decision() instanceof Decision.Quiet
            ? review(call, replyLost, requireNonNull(decided.live()))
            : carryOut(call, decided, writeNumber, context);
      } catch (WriteRefusedException explained) {
        error = explained;
      } catch (KubernetesClientException e) {
        Refusal refusal = new Refusal(e);
        if (refusal.isNotFound() && call.intent() instanceof DesiredStatus && attempt > 1) {
          throw refusal.noStatusSubresource(call.ref());
        }
        if (mayRetry && refusal.namesRemovedVersion() && repairRemovedVersions(call)) {
          continue;
        }
        if (mayRetry && hasLostRace(refusal, decided)) {
          if (refusal.isRetry() && decided.decision() instanceof Plan) {
            replyLost = decided;
          } else if (decided.seen().presumesAbsence()) {
            live.configWrites().refused(call.ref(), writeNumber);
          }
          continue;
        }
        error =
            decided.decision() instanceof Decision.Patches sent
                ? refusal.explain(options, call.intent(), decided.live(), sent)
                : e;
      }
      if (context.recreate() != ApplyContext.Recreate.NOW
          || !(error instanceof ImmutableFieldException immutable)) {
        throw error;
      }
      ApplyResult<T> replaced = recreation.replace(call, decided, immutable, context);
      if (replaced != null) {
        return replaced;
      }
      if (!mayRetry) {
        throw new KubernetesClientException(
            call.ref() + " changes too often to be replaced. Try again.", 409, null);
      }
    }
  }

  /**
   * Numbers a write to a ConfigMap or Secret, so that all its attempts are recorded as one write.
   * Returns 0 for any other kind.
   */
  private long beginConfigWrite(Call<?> call) {
    if (!call.intent().target().holdsFiles()) {
      return 0;
    }
    if (server.isDryRun()) {
      // The writes of earlier passes were dry runs, and have changed no data.
      live.configWrites().forget(call.ref());
    }
    return live.configWrites().next();
  }

  /**
   * Whether the error may only mean that the object was changed, deleted or created after the copy
   * that the decision was made from.
   */
  private static boolean hasLostRace(Refusal refusal, Decided<?> decided) {
    return refusal.isOutdated()
        || (refusal.isNotFound() && decided.live() != null)
        || (decided.seen().presumesAbsence() && !refusal.isTransient());
  }

  private <T extends HasMetadata> ApplyResult<T> carryOut(
      Call<T> call, Decided<T> decided, long writeNumber, ApplyContext context) {
    ObjectCopy<T> stored = decided.live();
    if (decided.decision() instanceof Decision.Quiet quiet) {
      live.memories().put(call.key(), quiet.memory());
      return unchanged(call, decided, quiet);
    }
    if (decided.decision() instanceof Decision.Refusal refusal) {
      throw Refusal.of(call.ref(), refusal);
    }
    if (decided.decision() instanceof Decision.Delete delete) {
      live.markGone(call.key());
      server.delete(requireNonNull(stored), false);
      return reporter.deleted(stored.object(), delete.reason());
    }
    if (!(decided.decision() instanceof Plan plan)) {
      return ApplyResults.of(call.object(), Outcome.GONE, "");
    }
    Confirmation.Objection objection =
        stored != null && fights.holdBack(stored, plan)
            ? new Confirmation.Objection(Outcome.HELD_BACK, "a rival keeps undoing this repair")
            : safeguards.objection(call, plan, stored, context.confirmation());
    if (objection != null) {
      return reporter.notSent(stored == null ? call.object() : stored.object(), plan, objection);
    }
    ApplyResult<T> resumed =
        stored == null && context.recreate() != ApplyContext.Recreate.NEVER
            ? recreation.resume(call, decided)
            : null;
    if (resumed != null) {
      return resumed;
    }
    // Record the write before sending it, because the server may store it even if its reply is
    // lost.
    live.memories().put(call.key(), plan.memory());
    if (call.intent().target().holdsFiles()) {
      live.configWrites()
          .sending(call.ref(), writeNumber, stored, plan.differences(), options.manager());
    }
    return review(
        call,
        decided,
        server.write(
            call.ref(),
            call.object(),
            plan,
            stored,
            (patch, before, reply) ->
                live.ownWrites().add(call.intent(), patch, plan.differences(), before, reply)));
  }

  private <T extends HasMetadata> ApplyResult<T> unchanged(
      Call<T> call, Decided<T> decided, Decision.Quiet quiet) {
    unstableFields.unchanged(call.key(), call.intent().part());
    return reporter.quiet(requireNonNull(decided.live()).object(), quiet, decided.seen().memory());
  }

  /**
   * Reviews the reply to a plan, sends any follow-up patch, leaves a receipt, and reports the
   * write.
   */
  private <T extends HasMetadata> ApplyResult<T> review(
      Call<T> call, Decided<T> sent, ObjectCopy<T> firstReply) {
    Decided<T> decided = sent;
    Plan plan = (Plan) decided.decision();
    ObjectCopy<T> reply = firstReply;
    Review review = reviewOf(call, decided, reply);
    if (server.isDryRun()) {
      live.remember(call, reply, review.memory());
      return reporter.written(
          reply.object(),
          plan,
          review.asDryRun(plan, decided.live(), reply),
          decided.seen().memory());
    }
    if (review.incomplete()) {
      reply = patch(call, plan.lastPatch(), plan.differences(), reply);
      review = reviewOf(call, decided, reply);
    }
    if (review.needsSchema()) {
      decided = decided.withSchema(schemas.fetch(call, decided.evidence().schema()));
      review = reviewOf(call, decided, reply);
    }
    ObjectCopy<T> withReceipt =
        review.receipt() == null ? null : storeReceipt(call, review.receipt(), reply);
    if (withReceipt != null) {
      reply = withReceipt;
      review = reviewOf(call, decided, reply);
    }
    live.remember(call, reply, review.memory());
    ApplyResult<T> result = reporter.written(reply.object(), plan, review, decided.seen().memory());
    // Our records on an owner change whenever its children do, which is neither a fight nor an
    // unstable field.
    if (review.outcome() == Outcome.UPDATED && !(call.intent() instanceof MetadataEdit.Items)) {
      fights.repaired(call, reply, plan);
      unstableFields.written(call, reply, plan);
    }
    return result;
  }

  private Review reviewOf(Call<?> call, Decided<?> decided, Copy reply) {
    return Review.of(
        options,
        call.intent(),
        (Plan) decided.decision(),
        decided.live(),
        reply,
        decided.evidence());
  }

  private <T extends HasMetadata> ObjectCopy<T> patch(
      Call<T> call, Patch patch, List<Difference> intended, Copy current) {
    ObjectCopy<T> reply = server.patch(call.ref(), call.object(), patch, current);
    live.ownWrites().add(call.intent(), patch, intended, current, reply);
    return reply;
  }

  /**
   * Sets or removes the annotation of a stored receipt. If that fails, the only cost is one
   * needless write after the operator restarts. The patch names no resourceVersion, because the
   * receipt's digests only match the fields that they were made from.
   *
   * @return the object afterwards; null if the patch failed or was not sent, or if more than the
   *     annotation has changed
   */
  private <T extends HasMetadata> @Nullable ObjectCopy<T> storeReceipt(
      Call<T> call, Difference change, ObjectCopy<T> reply) {
    Object annotations = Collections.singletonMap(change.path().name(), change.desired());
    Patch patch =
        new Patch(
            Patch.Type.MERGE, "", Map.of("metadata", Map.of("annotations", annotations)), false);
    try {
      // Try a dry run first. If a webhook changes another field on every update, this patch could
      // roll the pods a second time.
      Copy dryRun = server.dryRunPatch(call.ref(), call.object(), patch, reply);
      if (!Trees.withMetadata(dryRun.content(false), Map::clear)
          .equals(Trees.withMetadata(reply.content(false), Map::clear))) {
        return null;
      }
      ObjectCopy<T> after = patch(call, patch, List.of(change), reply);
      return Diff.between(reply.content(true), after.content(true)).stream()
              .allMatch(difference -> difference.path().equals(change.path()))
          ? after
          : null;
    } catch (KubernetesClientException e) {
      reporter.receiptRefused(reply.object(), change.path().name(), e.getCode());
      return null;
    }
  }

  /** Sends a patch that changes only who owns which field, and decides again from its reply. */
  private <T extends HasMetadata> Decided<T> patchOwners(
      Call<T> call, Decided<T> asked, Decision.NeedsOwners question) {
    Supplier<@Nullable ObjectCopy<T>> patch =
        () -> patch(call, question.patch(), List.of(), requireNonNull(asked.live()));
    Seen<T> patched =
        new Seen<>(
            question.optional()
                ? Permission.<@Nullable ObjectCopy<T>>orElse(patch, asked::live)
                : patch.get(),
            asked.seen().fresh(),
            asked.seen().memory());
    live.memories().put(call.key(), patched.live().memory());
    return planning.decide(call, patched, asked.evidence().withOwnersPatched());
  }

  /**
   * Moves every manager's managedFields entries from API versions that are no longer served to the
   * current one. While such an entry exists, the server refuses every apply.
   *
   * @return whether another attempt may succeed
   */
  private boolean repairRemovedVersions(Call<?> call) {
    Copy stored = live.read(call).copy();
    List<String> served = server.endpoints().versionsOf(call.ref().apiVersion());
    Predicate<ManagedEntry> removed = entry -> !served.contains(entry.apiVersion());
    if (stored == null || stored.managedFields().stream().noneMatch(removed)) {
      return false;
    }
    try {
      server.patch(
          call.ref(),
          call.object(),
          Patch.managedFields(EntryVersions.move(stored, removed)),
          stored);
      return !server.isDryRun();
    } catch (KubernetesClientException e) {
      return new Refusal(e).isOutdated();
    }
  }
}

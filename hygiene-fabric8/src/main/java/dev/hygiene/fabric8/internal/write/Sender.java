package dev.hygiene.fabric8.internal.write;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.canonical.Schema;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Decision;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.DesiredStatus;
import dev.hygiene.core.internal.plan.Evidence;
import dev.hygiene.core.internal.plan.Live;
import dev.hygiene.core.internal.plan.Memories;
import dev.hygiene.core.internal.plan.Memory;
import dev.hygiene.core.internal.plan.Patch;
import dev.hygiene.core.internal.plan.Plan;
import dev.hygiene.core.internal.plan.Planner;
import dev.hygiene.core.internal.plan.Review;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.rollout.InputHistory;
import dev.hygiene.core.internal.rollout.Rewrites;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.error.FieldConflictException;
import dev.hygiene.fabric8.error.ImmutableFieldException;
import dev.hygiene.fabric8.error.WriteRefusedException;
import dev.hygiene.fabric8.internal.listen.Listeners;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.preview.Ledger;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Takes a call to its end: asks the planner, fetches what it needs, sends its plan, and starts over
 * when another writer was faster. It decides nothing itself.
 */
final class Sender {
  /** Each further attempt follows a fresh read, so only a very busy object uses them up. */
  static final int MAX_ATTEMPTS = 10;

  /** An event that has overtaken the reply to its write is seldom far ahead. */
  private static final Duration REPLY_WAIT = Duration.ofSeconds(2);

  private final Settings settings;
  private final Planner planner;
  private final Requests requests;
  private final Announcer announcer;
  private final Fights fights;
  private final Restlessness restlessness;
  private final Memories memories;
  private final Replies replies;
  private final Schemas schemas;
  private final ReceiptWriter receipts;
  private final @Nullable Rehearsal rehearsal;
  private final Rewrites rewrites = new Rewrites();
  private final OwnWrites ownWrites = new OwnWrites();
  private final Cache<Fingerprint, ReentrantLock> locks =
      Caffeine.newBuilder().weakValues().build();

  /**
   * A decision, and what it was made from.
   *
   * @param live null if the object does not exist
   * @param memory as it was before the decision
   */
  private record Decided<T extends HasMetadata>(
      Decision decision,
      @Nullable ObjectCopy<T> live,
      boolean fresh,
      Memory memory,
      Evidence evidence) {
    Decided<T> knowing(Schema schema) {
      return new Decided<>(decision, live, fresh, memory, evidence.withSchema(schema));
    }
  }

  Sender(
      Requests requests, Schemas schemas, Models models, Listeners listeners, Settings settings) {
    this.settings = settings;
    this.planner = new Planner(settings.options());
    this.requests = requests;
    this.announcer = new Announcer(listeners, settings.observeOnly());
    this.fights = new Fights(settings, listeners);
    this.restlessness = new Restlessness(listeners);
    this.memories = new Memories(settings.maxReceipts());
    this.replies = new Replies(models, settings.clock());
    this.schemas = schemas;
    this.receipts = new ReceiptWriter(requests, ownWrites, listeners);
    Ledger ledger = settings.ledger();
    this.rehearsal = ledger == null ? null : new Rehearsal(requests, models, listeners, ledger);
  }

  /** What the call would do. It sends nothing and remembers nothing. */
  Decision preview(Call<?> call) {
    return fromCache(call, false).decision();
  }

  <T extends HasMetadata> Result<T> send(Call<T> call) {
    if (rehearsal != null) {
      // Callers may cache what a dry run has answered, so only the server is believed. And an
      // earlier dry run has rewritten nothing.
      rewrites.forget(call.ref());
      return rehearsal.record(call, () -> converge(call, null));
    }
    Decided<T> first = call.cached() == null ? null : fromCache(call, true);
    if (first != null && first.decision() instanceof Decision.Quiet quiet) {
      memories.offer(call.key(), first.memory(), quiet.memory());
      restlessness.settled(call);
      return announcer.quiet(requireNonNull(first.live()).object(), quiet, first.memory());
    }
    // Writes to one object go one at a time, so that what is remembered is that of the last one.
    ReentrantLock lock = requireNonNull(locks.get(call.key(), unused -> new ReentrantLock()));
    lock.lock();
    try {
      boolean overtaken = first != null && !first.memory().equals(memories.get(call.key()));
      return converge(call, overtaken ? fromCache(call, true) : first);
    } finally {
      lock.unlock();
    }
  }

  /** Whether the step between two versions was a write of ours, once any on its way is answered. */
  boolean wrote(Fingerprint key, @Nullable Copy before, Copy after) {
    ReentrantLock lock = locks.getIfPresent(key);
    try {
      if (lock != null && lock.tryLock(REPLY_WAIT.toMillis(), TimeUnit.MILLISECONDS)) {
        lock.unlock();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return ownWrites.contains(before, after);
  }

  /** The dry run of a patch, with a refusal explained like that of a write. */
  Copy dryRunUntyped(Call<?> call, Patch patch) {
    Copy cached = requireNonNull(call.cached());
    try {
      return requests.dryRunUntyped(call, patch, cached);
    } catch (KubernetesClientException e) {
      throw explain(new Refusal(e), call, cached, new Decision.NeedsDryRun(patch, List.of()));
    }
  }

  void forget(ObjectRef ref, Fingerprint key) {
    memories.forget(key);
    replies.forget(key);
    rewrites.forget(ref);
  }

  /** Decides from the caller's copy or, if that will not do, from the server's last reply. */
  private <T extends HasMetadata> Decided<T> fromCache(Call<T> call, boolean mayAsk) {
    ObjectCopy<T> copy = requireNonNull(call.cached());
    Memory memory = memories.get(call.key());
    Evidence evidence = evidence(call, mayAsk);
    Decided<T> decided = decide(call, copy, false, memory, evidence);
    // A preview never asks for a read, so it looks at the copy's age.
    boolean doubted =
        mayAsk
            ? decided.decision() instanceof Decision.NeedsRead
            : Live.cached(copy, memory).trust() == Live.Trust.STALE;
    ObjectCopy<T> reply = doubted ? replies.insteadOf(call.key(), copy) : null;
    return reply == null ? decided : decide(call, reply, false, memory, evidence);
  }

  private <T extends HasMetadata> Result<T> converge(Call<T> call, @Nullable Decided<T> first) {
    long number = call.intent().target().holdsFiles() ? rewrites.next() : 0;
    Decided<T> unanswered = null;
    for (int attempt = 1; ; attempt++) {
      Decided<T> decided = attempt == 1 && first != null ? first : read(call);
      try {
        while (decided.decision() instanceof Decision.Question) {
          decided = answer(call, decided);
        }
        // Nothing left to do, after a write whose reply was lost, means that the write landed.
        return unanswered != null && decided.decision() instanceof Decision.Quiet
            ? finish(call, unanswered, requireNonNull(decided.live()))
            : conclude(call, decided, number);
      } catch (WriteRefusedException explained) {
        throw explained;
      } catch (KubernetesClientException e) {
        Refusal refusal = new Refusal(e);
        if (refusal.isNotFound() && call.intent() instanceof DesiredStatus && attempt > 1) {
          throw refusal.noStatusSubresource(call.ref());
        }
        boolean overtaken =
            refusal.isOutdated() || (refusal.isNotFound() && decided.live() != null);
        if (!overtaken || attempt == MAX_ATTEMPTS) {
          throw decided.decision() instanceof Decision.Patches sent
              ? explain(refusal, call, decided.live(), sent)
              : e;
        }
        unanswered =
            refusal.followsFailure() && decided.decision() instanceof Plan ? decided : unanswered;
      }
    }
  }

  /** Fetches what the planner asked for, and asks it again. */
  private <T extends HasMetadata> Decided<T> answer(Call<T> call, Decided<T> asked) {
    if (asked.decision() instanceof Decision.NeedsSchema) {
      Evidence evidence = asked.evidence().withSchema(schemas.fetch(call, null));
      return decide(call, asked.live(), asked.fresh(), asked.memory(), evidence);
    }
    ObjectCopy<T> copy = requireNonNull(asked.live());
    Evidence evidence;
    if (asked.decision() instanceof Decision.NeedsInputs inputs) {
      evidence = asked.evidence().withInputs(requests.getAll(inputs.objects()));
    } else if (asked.decision() instanceof Decision.NeedsDryRun dryRun) {
      evidence = asked.evidence().withDryRun(requests.dryRun(call, dryRun.patch(), copy));
    } else if (asked.decision() instanceof Decision.NeedsOwners owners) {
      copy = requests.send(call, owners.patch(), copy);
      evidence = asked.evidence().withOwnersListed();
    } else {
      return read(call);
    }
    return decide(call, copy, asked.fresh(), asked.memory(), evidence);
  }

  private <T extends HasMetadata> Decided<T> read(Call<T> call) {
    Evidence evidence = evidence(call, true);
    ObjectCopy<T> copy = requests.get(call);
    Memory memory = memories.get(call.key());
    if (copy == null
        && rehearsal != null
        && !(call.intent() instanceof Desired)
        && Rehearsal.wouldExist(call.cached())) {
      return decide(call, requireNonNull(call.cached()), true, memory, evidence);
    }
    if (copy == null) {
      memories.put(call.key(), memory.inDoubt());
    } else {
      remember(call, copy);
    }
    return decide(call, copy, true, memory, evidence);
  }

  private <T extends HasMetadata> Decided<T> decide(
      Call<T> call, @Nullable ObjectCopy<T> copy, boolean fresh, Memory memory, Evidence evidence) {
    if (copy == null) {
      return new Decided<>(
          planner.planAbsent(call.intent(), memory, evidence), null, true, memory, evidence);
    }
    Live live = fresh ? Live.fresh(copy, memory) : Live.cached(copy, memory);
    if (fresh) {
      memories.put(call.key(), live.memory());
    }
    return new Decided<>(
        planner.plan(call.intent(), live, evidence), copy, fresh, memory, evidence);
  }

  private <T extends HasMetadata> Result<T> conclude(
      Call<T> call, Decided<T> decided, long number) {
    ObjectCopy<T> live = decided.live();
    if (decided.decision() instanceof Decision.Quiet quiet) {
      memories.put(call.key(), quiet.memory());
      restlessness.settled(call);
      return announcer.quiet(requireNonNull(live).object(), quiet, decided.memory());
    }
    if (decided.decision() instanceof Decision.Foreign foreign) {
      throw Refusal.of(call.ref(), foreign);
    }
    if (decided.decision() instanceof Decision.Conflict conflict) {
      throw new FieldConflictException(call.ref().toString(), conflict.paths(), conflict.rivals());
    }
    if (decided.decision() instanceof Decision.Immutable immutable) {
      throw new ImmutableFieldException(call.ref().toString(), immutable.paths());
    }
    if (!(decided.decision() instanceof Plan plan)) {
      return Result.of(call.object(), Outcome.GONE, List.of(), RestartDecision.NONE);
    }
    if (rehearsal != null) {
      return rehearse(call, decided, rehearsal.replyTo(call, plan, live), number);
    }
    if (live != null && fights.holdBack(live, plan)) {
      return announcer.heldBack(live.object(), plan);
    }

    memories.put(call.key(), plan.memory());
    if (call.intent().target().holdsFiles()) {
      rewrites.sending(call.ref(), number, live, plan.differences());
    }
    ObjectCopy<T> reply = live;
    for (Patch patch : plan.patches()) {
      reply = send(call, plan, patch, reply);
    }
    return finish(call, decided, requireNonNull(reply));
  }

  private <T extends HasMetadata> ObjectCopy<T> send(
      Call<T> call, Plan plan, Patch patch, @Nullable Copy current) {
    ObjectCopy<T> reply = requests.send(call, patch, current);
    ownWrites.add(patch, plan.differences(), current, reply);
    return reply;
  }

  /** Tells what a plan would do. Only what its pods would have to read anew is remembered. */
  private <T extends HasMetadata> Result<T> rehearse(
      Call<T> call, Decided<T> decided, ObjectCopy<T> reply, long number) {
    Plan plan = (Plan) decided.decision();
    if (call.intent().target().holdsFiles()) {
      rewrites.sending(call.ref(), number, decided.live(), plan.differences());
      rewrites.seen(call.ref(), reply, settings.options().manager());
    }
    Review review = review(call, decided, reply).asDryRun(plan, decided.live(), reply);
    return announcer.written(reply.object(), plan, review, decided.memory());
  }

  private Review review(Call<?> call, Decided<?> decided, Copy reply) {
    return Review.of(
        settings.options(),
        call.intent(),
        (Plan) decided.decision(),
        decided.live(),
        reply,
        decided.evidence());
  }

  /** Learns from the reply to a plan, and tells of it. */
  private <T extends HasMetadata> Result<T> finish(
      Call<T> call, Decided<T> sent, ObjectCopy<T> first) {
    Decided<T> decided = sent;
    Plan plan = (Plan) decided.decision();
    ObjectCopy<T> reply = first;
    Review review = review(call, decided, reply);
    if (review.incomplete()) {
      reply = send(call, plan, plan.lastPatch(), reply);
      review = review(call, decided, reply);
    }
    if (review.doubtsSchema()) {
      decided = decided.knowing(schemas.fetch(call, decided.evidence().schema()));
      review = review(call, decided, reply);
    }
    ObjectCopy<T> marked =
        review.receipt() == null ? null : receipts.write(call, review.receipt(), reply);
    if (marked != null) {
      reply = marked;
      review = review(call, decided, reply);
    }
    memories.put(call.key(), review.memory());
    remember(call, reply);
    Result<T> result = announcer.written(reply.object(), plan, review, decided.memory());
    if (review.outcome() == Outcome.UPDATED) {
      fights.repaired(call, reply, plan);
      restlessness.written(call, reply, plan);
    }
    return result;
  }

  /** Keeps what the server has just sent. */
  private void remember(Call<?> call, ObjectCopy<?> stored) {
    replies.put(call, stored);
    if (call.intent().target().holdsFiles()) {
      rewrites.seen(call.ref(), stored, settings.options().manager());
    }
  }

  private Evidence evidence(Call<?> call, boolean mayAsk) {
    InputHistory history = rewrites.historyOf(call.intent().inputs(), call.ref().namespace());
    return Evidence.of(
        settings.clock().millis(), history, schemas.known(call.intent().target(), mayAsk), mayAsk);
  }

  /** The one way out for the server's refusals, which may repeat any value of the object. */
  private KubernetesClientException explain(
      Refusal refusal, Call<?> call, @Nullable Copy live, Decision.Patches sent) {
    Masks masks = settings.options().masksFor(call.intent());
    boolean masked =
        sent.patches().stream().anyMatch(patch -> masks.hideAnyOf(Trees.map(patch.content())))
            || (live != null && Live.cached(live, Memory.NONE).mayHold(masks));
    return new RefusedWrite(
            refusal,
            call.intent().target(),
            settings.options().manager(),
            sent,
            live,
            masks,
            masked)
        .explain();
  }
}

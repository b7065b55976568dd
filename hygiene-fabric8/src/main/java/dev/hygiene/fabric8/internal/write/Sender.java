package dev.hygiene.fabric8.internal.write;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.EntryVersions;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.plan.Decision;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.DesiredStatus;
import dev.hygiene.core.internal.plan.Live;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.plan.Memories;
import dev.hygiene.core.internal.plan.Memory;
import dev.hygiene.core.internal.plan.MetadataEdit;
import dev.hygiene.core.internal.plan.Patch;
import dev.hygiene.core.internal.plan.Plan;
import dev.hygiene.core.internal.plan.Planner;
import dev.hygiene.core.internal.plan.Receipt;
import dev.hygiene.core.internal.plan.Review;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.restart.ConfigWrites;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.error.ImmutableFieldException;
import dev.hygiene.fabric8.error.WriteRefusedException;
import dev.hygiene.fabric8.internal.listen.Listeners;
import dev.hygiene.fabric8.internal.model.Clients;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.preview.PreviewLog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes a call to its end: sends the plan that the {@link Decider} gets for it, and starts over
 * when another writer was faster. It decides nothing itself.
 */
final class Sender {
  /** Each further attempt follows a fresh read, so only a very busy object uses them up. */
  private static final int MAX_ATTEMPTS = 10;

  /** An event that has overtaken the reply to its write is seldom far ahead. */
  private static final Duration REPLY_WAIT = Duration.ofSeconds(2);

  private final Settings settings;
  private final Decider decider;
  private final Requests requests;
  private final Reporter announcer;
  private final Fights fights;
  private final UnstableFieldDetector restlessness;
  private final Memories memories;
  private final Recreation recreation;
  private final Safeguards safeguards;
  private final RollGate permits;
  private final Endpoints endpoints;
  private final Schemas schemas;
  private final ReceiptWriter receipts;
  private final @Nullable Rehearsal rehearsal;
  private final ConfigWrites rewrites = new ConfigWrites();
  private final OwnWrites ownWrites = new OwnWrites();
  private final Cache<Fingerprint, ReentrantLock> locks =
      Caffeine.newBuilder().weakValues().build();

  Sender(Wiring wiring) {
    Listeners listeners = wiring.listeners();
    this.settings = wiring.settings();
    this.requests = new Requests(wiring);
    this.announcer = new Reporter(listeners, settings.observeOnly());
    this.fights = new Fights(settings, listeners);
    this.restlessness = new UnstableFieldDetector(listeners);
    this.memories = new Memories(settings.maxReceipts());
    this.schemas =
        new Schemas(
            new OpenApiDocuments(Clients.withoutRetries(wiring.client())),
            listeners,
            settings.clock());
    this.decider = new Decider(wiring, requests, schemas, memories, rewrites);
    this.receipts = new ReceiptWriter(requests, ownWrites, listeners);
    PreviewLog ledger = settings.ledger();
    this.rehearsal =
        ledger == null ? null : new Rehearsal(requests, wiring.models(), listeners, ledger);
    this.safeguards = new Safeguards(wiring);
    this.permits = new RollGate(wiring);
    this.endpoints = wiring.endpoints();
    this.recreation = new Recreation(wiring, requests, decider, announcer, rehearsal);
  }

  /** What the call would do. It sends nothing and remembers nothing. */
  Decision preview(Call<?> call) {
    return decider.fromCopy(call, false).decision();
  }

  /** See {@link Planner#settled}. An observer believes no receipt. */
  @Nullable Fingerprint settled(Fingerprint key, Copy cached) {
    return rehearsal == null
        ? Planner.settled(cached, memories.get(key), settings.clock().millis())
        : null;
  }

  /** Ends an apply that a receipt has settled. */
  <T extends HasMetadata> Result<T> unchanged(Fingerprint key, T cached) {
    restlessness.settled(key, "");
    return announcer.unchanged(cached, RestartDecision.NONE);
  }

  <T extends HasMetadata> Result<T> send(Call<T> call) {
    return send(call, ApplyContext.PLAIN);
  }

  <T extends HasMetadata> Result<T> send(Call<T> call, ApplyContext terms) {
    Result<T> result = null;
    try {
      result = decideAndSend(call, terms);
      return result;
    } finally {
      permits.ended(call, result, terms);
    }
  }

  /** How long the receipt for an object will hold; null if there is none. */
  @Nullable Duration lifeOfReceipt(Fingerprint key) {
    Receipt receipt = memories.get(key).object();
    return receipt == null
        ? null
        : Duration.ofMillis(receipt.time() + Receipt.LIFETIME - settings.clock().millis());
  }

  private <T extends HasMetadata> Result<T> decideAndSend(Call<T> call, ApplyContext terms) {
    if (rehearsal != null) {
      // Callers may cache what a dry run has answered, so only the server is believed. And an
      // earlier dry run has rewritten nothing.
      rewrites.forget(call.ref());
      return rehearsal.record(call, () -> converge(call, null, terms));
    }

    Decided<T> first = decider.fromCache(call);
    if (first != null && first.decision() instanceof Decision.Quiet quiet) {
      memories.offer(call.key(), first.memory(), quiet.memory());
      restlessness.settled(call.key(), call.intent().part());
      return announcer.quiet(requireNonNull(first.live()).object(), quiet, first.memory());
    }
    return locked(
        call,
        () -> {
          boolean overtaken = first != null && !first.memory().equals(memories.get(call.key()));
          return converge(call, overtaken ? decider.fromCache(call) : first, terms);
        });
  }

  /** Answers a {@link Lookup}, of which no listener hears. */
  <T extends HasMetadata> Optional<T> look(Call<T> call) {
    Decided<T> cached = rehearsal == null ? decider.fromCache(call) : null;
    Decided<T> decided =
        cached == null || cached.decision() instanceof Decision.Question
            ? locked(call, () -> decider.read(call))
            : cached;
    return Optional.ofNullable(decided.live())
        .filter(live -> decided.decision() instanceof Decision.Quiet)
        .map(ObjectCopy::object);
  }

  /** Requests for one object go one at a time, so that what is remembered is the last reply. */
  private <R> R locked(Call<?> call, Supplier<R> work) {
    ReentrantLock lock = requireNonNull(locks.get(call.key(), unused -> new ReentrantLock()));
    lock.lock();
    try {
      return work.get();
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

  boolean wroteAsListed(Copy after) {
    return ownWrites.isListed(after);
  }

  boolean onlyEditsBetween(Copy before, Copy after) {
    return ownWrites.onlyEditsBetween(before, after);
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

  /** The stored object, read without its lock and without remembering it; null if there is none. */
  <T extends HasMetadata> @Nullable ObjectCopy<T> peek(ObjectRef ref, T like) {
    return requests.get(ref, like);
  }

  /** Whether the server would create the call's object with this content, apart from its name. */
  boolean isValid(Call<?> call, Map<String, Object> content) {
    try {
      requests.proveCreation(call, content);
      return true;
    } catch (KubernetesClientException refused) {
      return false;
    }
  }

  void gone(Fingerprint key) {
    decider.gone(key);
  }

  boolean isHidden(Fingerprint key) {
    return decider.isHidden(key);
  }

  void forget(ObjectRef ref, Fingerprint key) {
    decider.forget(ref, key);
  }

  /** The one retry loop. With no first decision, it starts with a read. */
  <T extends HasMetadata> Result<T> converge(
      Call<T> call, @Nullable Decided<T> first, ApplyContext terms) {
    long number = call.intent().target().holdsFiles() ? rewrites.next() : 0;
    Decided<T> unanswered = null;
    for (int attempt = 1; ; attempt++) {
      Decided<T> decided = attempt == 1 && first != null ? first : decider.read(call);
      KubernetesClientException error;
      try {
        while (decided.decision() instanceof Decision.Question) {
          ObjectCopy<T> live = decided.live();
          decided =
              decider.answer(
                  call, decided, roll -> permits.ask(call, requireNonNull(live), roll, terms));
        }
        // Nothing left to do, after a write whose reply was lost, means that the write landed.
        return unanswered != null && decided.decision() instanceof Decision.Quiet
            ? finish(call, unanswered, requireNonNull(decided.live()))
            : conclude(call, decided, number, terms);
      } catch (WriteRefusedException explained) {
        error = explained;
      } catch (KubernetesClientException e) {
        Refusal refusal = new Refusal(e);
        if (refusal.isNotFound() && call.intent() instanceof DesiredStatus && attempt > 1) {
          throw refusal.noStatusSubresource(call.ref());
        }
        if (attempt < MAX_ATTEMPTS && refusal.isOfRemovedVersion() && mendRemovedVersions(call)) {
          continue;
        }
        if (attempt < MAX_ATTEMPTS && isOvertaken(refusal, decided)) {
          if (refusal.followsFailure() && decided.decision() instanceof Plan) {
            unanswered = decided;
          } else if (decided.presumesAbsence()) {
            rewrites.refused(call.ref(), number);
          }
          continue;
        }
        error =
            decided.decision() instanceof Decision.Patches sent
                ? explain(refusal, call, decided.live(), sent)
                : e;
      }
      if (terms.recreate() != ApplyContext.Recreate.NOW
          || !(error instanceof ImmutableFieldException immutable)) {
        throw error;
      }
      Result<T> replaced = recreation.replace(this, call, decided, immutable, terms.confirmation());
      if (replaced != null) {
        return replaced;
      }
      if (attempt >= MAX_ATTEMPTS) {
        throw new KubernetesClientException(
            call.ref() + " changes too often to be replaced. Try again.", 409, null);
      }
    }
  }

  /**
   * Moves any manager's entries out of versions that are no longer served, since they make the
   * server refuse every apply. False if that cannot be done, as in a preview.
   */
  private boolean mendRemovedVersions(Call<?> call) {
    Copy live = rehearsal == null ? requests.get(call) : null;
    List<String> served = endpoints.versionsOf(call.ref().apiVersion());
    Predicate<ManagedEntry> removed = entry -> !served.contains(entry.apiVersion());
    if (live == null || live.managedFields().stream().noneMatch(removed)) {
      return false;
    }
    try {
      requests.send(call, Patch.managedFields(EntryVersions.move(live, removed)), live);
      return true;
    } catch (KubernetesClientException e) {
      return new Refusal(e).isOutdated();
    }
  }

  /** Whether the refusal may be owed to an object that is not as the decision took it to be. */
  private static boolean isOvertaken(Refusal refusal, Decided<?> decided) {
    return refusal.isOutdated()
        || (refusal.isNotFound() && decided.live() != null)
        || (decided.presumesAbsence() && !refusal.isPassing());
  }

  private <T extends HasMetadata> Result<T> conclude(
      Call<T> call, Decided<T> decided, long number, ApplyContext terms) {
    ObjectCopy<T> live = decided.live();
    if (decided.decision() instanceof Decision.Quiet quiet) {
      memories.put(call.key(), quiet.memory());
      restlessness.settled(call.key(), call.intent().part());
      return announcer.quiet(requireNonNull(live).object(), quiet, decided.memory());
    }
    if (decided.decision() instanceof Decision.Refusal refusal) {
      throw Refusal.of(call.ref(), refusal);
    }
    if (decided.decision() instanceof Decision.Delete delete) {
      decider.gone(call.key());
      requests.delete(call, requireNonNull(live), false);
      return announcer.deleted(live.object(), delete.reason());
    }
    if (!(decided.decision() instanceof Plan plan)) {
      return Result.gone(call.object());
    }
    if (rehearsal != null) {
      return rehearse(call, decided, rehearsal.replyTo(call, plan, live), number);
    }
    Confirmation.Objection objection =
        live != null && fights.holdBack(live, plan)
            ? new Confirmation.Objection(Outcome.HELD_BACK, "a rival keeps undoing this repair")
            : safeguards.objection(call, plan, live, terms.confirmation());
    if (objection != null) {
      return announcer.notSent(live == null ? call.object() : live.object(), plan, objection);
    }
    Result<T> resumed =
        live == null && terms.recreate() != ApplyContext.Recreate.NEVER
            ? recreation.resume(this, call, decided)
            : null;
    if (resumed != null) {
      return resumed;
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
    if (call.intent() instanceof Desired desired
        && desired.membership() != null
        && desired.target().holdsFiles()) {
      ownWrites.addListed(reply);
    }
    if (current != null && !(call.intent() instanceof Desired)) {
      ownWrites.addEdit(patch, current, reply);
    }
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
    decider.remember(call, reply);
    Result<T> result = announcer.written(reply.object(), plan, review, decided.memory());
    // A record on an owner changes with its children, which the author is not to be warned of.
    if (review.outcome() == Outcome.UPDATED && !(call.intent() instanceof MetadataEdit.Items)) {
      fights.repaired(call, reply, plan);
      restlessness.written(call, reply, plan);
    }
    return result;
  }

  /** The one way out for the server's refusals, which may repeat any value of the object. */
  KubernetesClientException explain(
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

package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.children.ChildrenPlanner;
import dev.hygiene.core.internal.children.ChildrenPlanner.Action;
import dev.hygiene.core.internal.children.ChildrenPlanner.Listed;
import dev.hygiene.core.internal.children.ChildrenPlanner.Progress;
import dev.hygiene.core.internal.children.ChildrenPlanner.Verb;
import dev.hygiene.core.internal.children.Gate;
import dev.hygiene.core.internal.children.Membership;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.error.ImmutableFieldException;
import dev.hygiene.fabric8.internal.children.KnownChildren.Member;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.send.ApplyContext;
import dev.hygiene.fabric8.internal.send.ApplyResults;
import dev.hygiene.fabric8.internal.send.Confirmation;
import dev.hygiene.fabric8.internal.send.Confirmation.Objection;
import dev.hygiene.fabric8.internal.send.Writer;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Applies the listed children in the order that {@link ChildrenPlanner} gives, and keeps the result
 * of each.
 */
final class ChildWrites implements ChildrenPlanner.Facts {

  private final ChildrenRequest request;
  private final OwnerCheck owner;
  private final JobRuns jobs;
  private final PodInputs inputs;
  private final Workloads workloads;
  private final KeptKeys keptKeys;
  private final ChildVerdicts verdicts;
  private final Map<ObjectRef, Child> children = new LinkedHashMap<>();
  private final Map<ObjectRef, Listed> listed = new LinkedHashMap<>();
  private final Map<ObjectRef, ApplyResult<HasMetadata>> results = new HashMap<>();
  private final Map<ObjectRef, RuntimeException> errors = new LinkedHashMap<>();

  ChildWrites(ChildrenRequest request, OwnerCheck owner, JobRuns jobs, RestartHasher hasher) {
    this.request = request;
    this.owner = owner;
    this.jobs = jobs;
    this.inputs = new PodInputs(request);
    this.workloads = new Workloads(request, hasher, inputs);
    this.keptKeys = new KeptKeys(request);
    this.verdicts = new ChildVerdicts(request, results, inputs, jobs);
    for (Child child : request.listed()) {
      children.put(child.ref(), child);
      listed.put(
          child.ref(),
          new Listed(child.ref(), child.turn(), child.reads(), child.gate(), Progress.PENDING));
    }
  }

  /** Stores the baselines of adopted workloads, before any of their inputs is written. */
  void prepare() {
    boolean rollsMayWait =
        !request.wiring().settings().policies().isEmpty()
            || RestartFormat.pauses(Models.annotation(request.owner(), RestartFormat.PAUSE));
    for (Child child : children.values()) {
      try {
        if (child.isHashed()) {
          workloads.prepare(child);
        }
        HasMetadata stored =
            rollsMayWait || child.gate().holdsUpdates() ? workloads.stored(child) : null;
        if (stored != null && !KindRules.runsOnce(child.ref().apiKind())) {
          keptKeys.add(child, stored);
        }
      } catch (RuntimeException e) {
        fail(child, Progress.UNPREPARED, e);
      }
    }
  }

  /** Writes every child that is pending. */
  void run() {
    List<Action> plan;
    do {
      plan = ChildrenPlanner.writes(listed(), this, owner.reason());
      plan.forEach(this::carryOut);
    } while (!plan.isEmpty());
  }

  @Override
  public boolean exists(ObjectRef child) {
    try {
      return find(requireNonNull(children.get(child))).isPresent();
    } catch (KubernetesClientException e) {
      // The gate then applies, and holding the child meets the same error and reports it.
      return false;
    }
  }

  @Override
  public boolean isReady(ObjectRef child) {
    return requireNonNull(listed.get(child)).progress() == Progress.WRITTEN
        && verdicts.of(requireNonNull(children.get(child))).isReady();
  }

  /**
   * Why the calls to an outside system that are behind this gate must wait; null if they need not.
   */
  @Nullable String whyClosed(Gate gate) {
    String closed = gate.whyClosed(() -> true, this::isReady);
    return closed == null ? confirm(gate, true) : closed;
  }

  ChildVerdicts verdicts() {
    return verdicts;
  }

  /** Tries the failed children again, after what blocked one of them has been deleted. */
  void retry() {
    for (Listed child : listed()) {
      if (EnumSet.of(Progress.FAILED, Progress.SKIPPED, Progress.GATED)
          .contains(child.progress())) {
        errors.remove(child.ref());
        advance(child.ref(), Progress.PENDING);
      }
    }
    run();
  }

  /**
   * Applies again the workloads that have one of these deleted objects as an optional input, which
   * rolls their pods.
   */
  void rollReadersOf(Set<ObjectRef> deleted) {
    deleted.forEach(inputs::deleted);
    for (Listed reader : listed()) {
      Child child = requireNonNull(children.get(reader.ref()));
      if (child.isHashed()
          && reader.progress() == Progress.WRITTEN
          && reader.reads().stream().anyMatch(deleted::contains)) {
        ApplyResult<HasMetadata> first = resultOf(child);
        write(child, true);
        if (first.outcome() != Outcome.UNCHANGED
            && resultOf(child).outcome() == Outcome.UNCHANGED) {
          results.put(child.ref(), first);
        }
      }
    }
  }

  void fail(Child child, Progress progress, RuntimeException error) {
    errors.put(child.ref(), error);
    verdicts.failed(child, error);
    results.put(
        child.ref(),
        ApplyResults.of(
            child.given(),
            Outcome.FAILED,
            requireNonNullElse(error.getMessage(), error.toString())));
    advance(child.ref(), progress);
  }

  List<Listed> listed() {
    return List.copyOf(listed.values());
  }

  Map<ObjectRef, ApplyResult<HasMetadata>> results() {
    return results;
  }

  ApplyResult<HasMetadata> resultOf(Child child) {
    return requireNonNull(results.get(child.ref()));
  }

  /**
   * The errors in the order in which they happened. An immutable-field error whose recreation was
   * skipped comes last, since another child's failure is the real cause.
   */
  List<RuntimeException> errors() {
    return errors.isEmpty()
        ? List.of()
        : errors.keySet().stream()
            .sorted(
                Comparator.comparing(
                    ref -> requireNonNull(listed.get(ref)).progress() == Progress.SKIPPED))
            .map(errors::get)
            .toList();
  }

  /** The children whose write has failed, each with the error's message. */
  Map<Child, String> refused() {
    Map<Child, String> refused = new LinkedHashMap<>();
    errors.forEach(
        (ref, error) ->
            refused.put(requireNonNull(children.get(ref)), String.valueOf(error.getMessage())));
    return refused;
  }

  private void carryOut(Action action) {
    Child child = requireNonNull(children.get(action.child()));
    Objection objection = owner.objection();
    if (objection != null) {
      errors.remove(child.ref());
      results.put(
          child.ref(), ApplyResults.of(child.given(), objection.outcome(), objection.reason()));
      advance(child.ref(), Progress.HELD_BACK);
    } else if (action.verb() == Verb.WAIT) {
      // A child whose recreation is skipped keeps the immutable-field error as its result.
      if (!errors.containsKey(child.ref())) {
        results.put(
            child.ref(), ApplyResults.of(child.given(), Outcome.HELD_BACK, action.reason()));
      }
      advance(child.ref(), Progress.SKIPPED);
    } else if (action.verb() == Verb.HOLD) {
      hold(child, action.reason());
    } else {
      write(child, action.verb() == Verb.RECREATE);
    }
  }

  /** Leaves a child behind its closed gate, and finds out whether a write is waiting there. */
  private void hold(Child child, String reason) {
    try {
      HasMetadata stored = find(child).orElse(null);
      boolean asDesired =
          stored != null
              && (child.isHashed()
                  ? workloads.hold(child, stored)
                  : request.writer().isAsDesired(keptKeys.desired(child), stored));
      HasMetadata shown = requireNonNullElse(stored, child.given());
      results.put(
          child.ref(),
          asDesired
              ? ApplyResults.of(shown, Outcome.UNCHANGED, "")
              : ApplyResults.of(shown, Outcome.HELD_BACK, reason));
      advance(child.ref(), asDesired ? Progress.GATED_UNCHANGED : Progress.GATED);
      if (!asDesired) {
        workloads.heldBack(child.ref());
      }
    } catch (RuntimeException e) {
      fail(child, Progress.FAILED, e);
    }
  }

  private Optional<HasMetadata> find(Child child) {
    return Optional.ofNullable(workloads.stored(child))
        .or(
            () ->
                request.writer().find(child.desired().target(), child.named(), Lookup.Need.NEWEST));
  }

  private void write(Child child, boolean mayRecreate) {
    ApplyContext.Recreate chosen =
        mayRecreate ? ApplyContext.Recreate.NOW : ApplyContext.Recreate.LATER;
    ApplyContext context =
        request.context(
            child.recreated() ? chosen : ApplyContext.Recreate.NEVER,
            write -> confirm(child, write));
    errors.remove(child.ref());
    try {
      ApplyResult<HasMetadata> result =
          child.isHashed() ? workloads.apply(child, context) : applyWithoutHash(child, context);
      results.put(child.ref(), result);
      boolean waits = result.outcome() == Outcome.HELD_BACK || result.outcome() == Outcome.GONE;
      advance(child.ref(), waits ? Progress.HELD_BACK : Progress.WRITTEN);
      if (result.reason().isEmpty()) {
        workloads.written(child.ref());
        stored(child, result);
      } else if (result.outcome() == Outcome.HELD_BACK) {
        workloads.heldBack(child.ref());
      } else if (result.outcome() == Outcome.UNCHANGED) {
        // The Job has expired. While its last version is remembered, each pass would distrust the
        // informer that lacks it.
        request.writer().forget(child.named());
      }
    } catch (RuntimeException e) {
      fail(
          child,
          context.recreate() == ApplyContext.Recreate.LATER && e instanceof ImmutableFieldException
              ? Progress.IMMUTABLE
              : Progress.FAILED,
          e);
      // Only a 4xx proves that nothing was created. After any other error the child may exist.
      if (e instanceof KubernetesClientException refusal && refusal.getCode() / 100 == 4) {
        return;
      }
    }
    Membership membership = child.membership();
    request
        .known()
        .members
        .compute(
            child.key(),
            (key, old) ->
                membership.cleanup() == Membership.Cleanup.NOTHING
                    ? null
                    : new Member(
                        child.ref(),
                        membership.labels().set(),
                        membership.cleanup() == Membership.Cleanup.FINALIZER));
  }

  /** Applies a child, and first tells the workloads that read it if it is about to change. */
  private ApplyResult<HasMetadata> applyWithoutHash(Child child, ApplyContext context) {
    Writer writer = request.writer();
    Desired desired = keptKeys.desired(child);
    if (!desired.target().holdsFiles()) {
      return writer.apply(desired, child.named(), null, context);
    }
    return writer
        .applyIfUnchanged(desired, child.named(), null, context)
        .orElseGet(
            () -> writer.apply(desired, child.named(), tellReaders(child, desired), context));
  }

  /** Returns the stored input if it had to be looked up, so that it is not read again. */
  private @Nullable HasMetadata tellReaders(Child input, Desired desired) {
    List<Child> readers =
        children.values().stream()
            .filter(child -> workloads.isRunningReader(child, input.ref()))
            .toList();
    if (readers.isEmpty()) {
      return null;
    }
    HasMetadata stored =
        request.writer().find(desired.target(), input.named(), Lookup.Need.TENTATIVE).orElse(null);
    if (stored != null && !request.writer().isAsDesired(desired, stored)) {
      inputs.applied(input.ref(), ApplyResults.of(stored, Outcome.UNCHANGED, ""));
      readers.forEach(reader -> workloads.beforeOverwriting(reader, input.ref()));
    }
    return stored;
  }

  private void stored(Child child, ApplyResult<HasMetadata> result) {
    keptKeys.written(child, result);
    if (child.desired().target().holdsFiles()) {
      inputs.applied(child.ref(), result);
    }
    if (KindRules.runsOnce(child.ref().apiKind())) {
      jobs.seen(child, workloads.digestOfInputs(child), result);
    }
  }

  private @Nullable Objection confirm(Child child, Confirmation.Write write) {
    String closed = confirm(child.gate(), write != Confirmation.Write.CREATION);
    if (closed != null) {
      return new Objection(Outcome.HELD_BACK, closed);
    }
    if (write != Confirmation.Write.CREATION) {
      return owner.confirm();
    }
    if (KindRules.runsOnce(child.ref().apiKind())) {
      return jobs.beforeCreation(child, workloads.digestOfInputs(child), isAwaited(child));
    }
    // A child without an owner reference would never be deleted if its owner were already gone.
    return child.membership().cleanup() == Membership.Cleanup.GARBAGE_COLLECTOR
        ? null
        : owner.confirm();
  }

  /**
   * Checks the children of an open gate against the server, and returns why it is closed after all;
   * null if it is not.
   */
  private @Nullable String confirm(Gate gate, boolean exists) {
    String closed = gate.whyClosed(() -> exists, other -> !verdicts.isOutdated(other));
    if (closed != null) {
      request.requeue(Duration.ofSeconds(1));
    }
    return closed;
  }

  private boolean isAwaited(Child child) {
    return Stream.concat(
            request.listed().stream().map(Child::gate),
            request.records().stream().map(ListedRecords::gate))
        .anyMatch(gate -> gate.awaited().contains(child.ref()));
  }

  private void advance(ObjectRef ref, Progress progress) {
    listed.computeIfPresent(ref, (unused, child) -> child.with(progress));
  }
}

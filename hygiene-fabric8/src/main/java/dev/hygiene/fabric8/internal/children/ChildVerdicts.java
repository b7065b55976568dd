package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.ready.Readiness;
import dev.hygiene.core.internal.ready.ReadyCondition;
import dev.hygiene.core.internal.ready.Verdict;
import dev.hygiene.core.internal.restart.References;
import dev.hygiene.core.internal.restart.RolloutStatus;
import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.stored.DataDigests;
import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.server.Permission;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Judges whether the children of one pass are ready in the version that its list has. Each is
 * judged only when a gate or the owner's condition asks for it. It holds no exception, so a failed
 * pass's result can be found by its exception without keeping that alive. The lock of the {@link
 * KnownChildren} guards it.
 */
final class ChildVerdicts {
  /** How often to look at a child for which no event may come. */
  private static final Duration POLL = Duration.ofSeconds(10);

  /** An informer's selector may hide a new child, which only a later pass can find out. */
  private static final Duration UNTIL_KNOWN_HIDDEN = Duration.ofMinutes(1);

  private final ChildrenRequest request;
  private final Map<ObjectRef, ApplyResult<HasMetadata>> results;
  private final PodInputs inputs;
  private final JobRuns jobs;
  private final Map<ObjectRef, Verdict> ofErrors = new HashMap<>();
  private final IdentityHashMap<ApplyResult<HasMetadata>, Verdict> byResult =
      new IdentityHashMap<>(4);

  ChildVerdicts(
      ChildrenRequest request,
      Map<ObjectRef, ApplyResult<HasMetadata>> results,
      PodInputs inputs,
      JobRuns jobs) {
    this.request = request;
    this.results = results;
    this.inputs = inputs;
    this.jobs = jobs;
  }

  void failed(Child child, RuntimeException error) {
    ofErrors.put(child.ref(), ErrorVerdicts.of(child + " could not be written", error));
  }

  /**
   * The owner's condition.
   *
   * @param owner its newest copy
   * @param others the verdicts on what is no listed child
   */
  ReadyCondition ready(HasMetadata owner, List<Verdict> others) {
    synchronized (request.known()) {
      List<Verdict> all = new ArrayList<>(others);
      request.listed().forEach(child -> all.add(of(child)));
      ReadyCondition condition =
          ReadyCondition.of(
              Verdict.ofAll(all), request.copyOf(owner), request.set().ready, request.now());
      request.set().ready = condition;
      return condition;
    }
  }

  Verdict of(Child child) {
    return byResult.computeIfAbsent(
        requireNonNull(results.get(child.ref())), result -> of(child, result));
  }

  private Verdict of(Child child, ApplyResult<HasMetadata> result) {
    if (result.outcome() == Outcome.FAILED) {
      return requireNonNull(ofErrors.get(child.ref()));
    }
    if (result.outcome() == Outcome.HELD_BACK || result.outcome() == Outcome.GONE) {
      return Verdict.State.WAITING.of(child, "waits: " + result.reason() + ".");
    }
    if (!result.reason().isEmpty()) {
      return jobs.verdictOfExpired(child);
    }
    try {
      Verdict byStatus = byStatus(child, result);
      String lacking = lacking(child, !byStatus.isReady());
      if (lacking != null) {
        return Verdict.State.MISSING.of(
            child, "needs " + lacking + ", which is missing. Create it.");
      }
      for (ObjectRef input : child.reads()) {
        if (isHeldBack(input) && (byStatus.isReady() || inputs.isMissing(input))) {
          return Verdict.State.WAITING.of(child, "reads " + input + ", whose write waits.");
        }
      }
      return result.restart().isPending() && byStatus.state() != Verdict.State.STUCK
          ? ofPendingRoll(child, result.restart())
          : byStatus;
    } catch (KubernetesClientException e) {
      request.requeue(POLL);
      return ErrorVerdicts.of(child + " could not be read", e);
    }
  }

  /**
   * Whether the server has another version of a child than the informer has shown. For example, the
   * informer still has a completed Job that another replica has since replaced.
   */
  boolean isOutdated(ObjectRef child) {
    ApplyResult<HasMetadata> result = requireNonNull(results.get(child));
    if (result.outcome() != Outcome.UNCHANGED
        || !result.reason().isEmpty()
        || !request.wiring().live().isCached(child)) {
      return false;
    }
    ObjectCopy<HasMetadata> now = request.wiring().server().get(child);
    return now == null
        || !now.resourceVersion().equals(result.resource().getMetadata().getResourceVersion());
  }

  private static Verdict ofPendingRoll(Child child, RestartDecision restart) {
    return Verdict.State.WAITING.of(
        child,
        "has a roll that waits: "
            + restart.waitReason()
            + (restart.paused()
                ? ". Remove the owner's annotation " + RestartFormat.PAUSE + "."
                : "."));
  }

  private Verdict byStatus(Child child, ApplyResult<HasMetadata> result) {
    ObjectCopy<HasMetadata> copy = request.copyOf(result.resource());
    String version = copy.uid() + copy.resourceVersion();
    if (child.rule() == null && version.equals(request.set().readyVersions.get(child.ref()))) {
      return Verdict.READY;
    }
    boolean justChanged =
        result.outcome() == Outcome.UPDATED
            && result.changes().stream()
                .anyMatch(change -> !change.path().toString().startsWith(".metadata"));
    // An informer may have stripped the status from its copy.
    HasMetadata whole =
        result.outcome() == Outcome.UNCHANGED
                && !KindRules.holdsFiles(child.ref().apiVersion(), child.ref().kind())
            ? request.writer().latest(result.resource(), Lookup.Need.WITH_STATUS).orElse(null)
            : result.resource();
    Verdict verdict =
        whole == null
            ? Verdict.State.PROGRESSING.of(child, "has been deleted, and will be created again.")
            : judge(child, whole, justChanged);
    if (verdict.isReady()) {
      request.set().readyVersions.put(child.ref(), version);
    } else if (!request.isWatched(child.ref())
        || !result.resource().equals(whole)
        || (justChanged
            && (child.rule() != null || !RolloutStatus.isWorkload(child.ref().apiKind())))) {
      // No event comes if the informer strips the status, or if the controller finds nothing to
      // change in it after our write.
      request.requeue(POLL);
    } else if (result.outcome() == Outcome.CREATED) {
      request.requeue(UNTIL_KNOWN_HIDDEN);
    }
    return verdict;
  }

  private Verdict judge(Child child, HasMetadata stored, boolean justChanged) {
    Readiness readiness = new Readiness(child.ref(), request.copyOf(stored), justChanged);
    Predicate<HasMetadata> rule = child.rule();
    if (rule != null) {
      return readiness.byRule(() -> rule.test(stored));
    }
    Target target = child.desired().target();
    if (!target.builtIn()) {
      return readiness.ofCustom(() -> request.writer().schemaOf(target, stored));
    }
    String stuck = request.writer().whyStuck(stored);
    return stuck == null
        ? readiness.ofBuiltIn()
        : Verdict.State.STUCK.of(child, "is stuck: " + stuck);
  }

  /**
   * What the child's pods lack in order to start; null if nothing.
   *
   * @param fetch whether to look at the inputs that this pass has not read, such as those of a Job
   */
  private @Nullable String lacking(Child child, boolean fetch) {
    Map<References.Reference, References.Use> uses = child.inputs();
    if (uses == null || (!fetch && KindRules.runsOnce(child.ref().apiKind()))) {
      return null;
    }
    List<String> lacking = new ArrayList<>();
    uses.forEach(
        (input, use) -> {
          ObjectRef ref = input.in(child.ref().namespace());
          if (use.required() && !isHeldBack(ref) && (fetch || inputs.wasRead(ref))) {
            Optional.ofNullable(
                    Permission.<@Nullable String>orElse(() -> lackOf(input, use, ref), () -> null))
                .ifPresent(lacking::add);
          }
        });
    return lacking.isEmpty() ? null : String.join(" and ", lacking);
  }

  /** Whether this is a listed child whose write waits, so that nobody else should supply it. */
  private boolean isHeldBack(ObjectRef input) {
    ApplyResult<HasMetadata> result = results.get(input);
    return result != null && result.outcome() == Outcome.HELD_BACK;
  }

  private @Nullable String lackOf(References.Reference input, References.Use use, ObjectRef ref) {
    DataDigests data = inputs.get(ref);
    return use.lacking(input.inputName(), data == null ? null : data::has);
  }
}

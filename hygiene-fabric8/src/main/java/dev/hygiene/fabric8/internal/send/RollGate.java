package dev.hygiene.fabric8.internal.send;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Decision;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.restart.PodTemplates;
import dev.hygiene.core.internal.restart.RollBackoff;
import dev.hygiene.core.internal.restart.RolloutStatus;
import dev.hygiene.core.internal.restart.Workload;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.RollPolicy;
import dev.hygiene.fabric8.internal.live.Call;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.server.Permission;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a roll that is due may start. It first applies the backoff for rolls that trigger
 * each other, and then the operator's {@link RollPolicy policies}. Safe across threads.
 *
 * <p>For example, under {@code atMost(1)} two threads want to roll the Deployments A and B.
 * Policies are asked for one workload at a time. A is allowed, and counts as rolling from then on,
 * although its patch has not reached the server yet. So B waits, and is requeued. When A's apply
 * has {@link #ended}, the server's copy of A shows its roll instead.
 */
final class RollGate {
  private static final int MAX_WORKLOADS = 100_000;

  /**
   * A roll that is due and has not started.
   *
   * @param wanted a fingerprint of the pod template and the inputs that the pods are to get
   */
  private record PendingRoll(
      Fingerprint wanted, Instant since, Instant lastChange, boolean followsEdit) {}

  private final Wiring wiring;
  private final Settings settings;
  private final RollingWorkloads workloads;
  private final Cache<Fingerprint, PendingRoll> pending = bounded();

  /** For each workload, its owner's generation when the workload was last up to date. */
  private final Cache<Fingerprint, Long> ownerGenerations = bounded();

  RollGate(Wiring wiring) {
    this.wiring = wiring;
    this.settings = wiring.settings();
    this.workloads = new RollingWorkloads(wiring);
  }

  /**
   * Why the roll must wait; empty if it may start. A workload that the policies allow counts as
   * rolling until {@link #ended} is called.
   */
  String ask(
      Call<?> call, ObjectCopy<?> live, Decision.NeedsPermit question, ApplyContext context) {
    RollBackoff backoff = question.backoff();
    RollPolicy.Wait wait;
    if (backoff != null) {
      wiring
          .listeners()
          .warnOnce(
              live.object(),
              call.ref().toString(),
              "its rolls are slowed down: " + backoff.reason() + ".");
      wait =
          new RollPolicy.Wait(
              backoff.reason(),
              Duration.ofMillis(Math.max(1, 1000 * backoff.until() - settings.clock().millis())));
    } else {
      wait =
          settings.policies().isEmpty()
              ? null
              : askPolicies(call, live, question.reasons(), context.owner());
    }
    if (wait == null) {
      return "";
    }
    if (!context.requeue(settings, live.object(), wait.delay())) {
      wiring
          .listeners()
          .warnOnce(
              live.object(),
              "",
              "a roll waits, and goes on only at a later reconcile. Give the builder a requeue, so that one comes in time.");
    }
    return wait.reason();
  }

  /**
   * Records how an apply has ended.
   *
   * @param result null if it threw
   */
  void ended(Call<?> call, @Nullable ApplyResult<?> result, ApplyContext context) {
    if (settings.policies().isEmpty()
        || !(call.intent() instanceof Desired desired
            && PodTemplates.find(desired.tree()) != null)) {
      return;
    }
    workloads.release(call.ref(), desired.membership() != null);
    if (result != null && result.reason().isEmpty() && !result.restart().isPending()) {
      pending.invalidate(call.key());
      if (context.owner() != null) {
        ownerGenerations.put(
            call.key(), new ObjectCopy<>(context.owner(), wiring.models()).generation());
      }
    }
  }

  /** Synchronized, so that two rolls cannot both take the last free slot. */
  private synchronized RollPolicy.@Nullable Wait askPolicies(
      Call<?> call, ObjectCopy<?> live, List<String> reasons, @Nullable HasMetadata owner) {
    Instant now = settings.clock().instant();
    Desired desired = (Desired) call.intent();
    Workload workload = Workload.of(live, settings.options().manager());
    Fingerprint wanted = desired.meaningOfPods();
    PendingRoll last = pending.getIfPresent(call.key());
    PendingRoll next =
        new PendingRoll(
            wanted,
            last == null ? now : last.since(),
            last != null && last.wanted().equals(wanted) ? last.lastChange() : now,
            (last != null && last.followsEdit())
                || (owner != null
                    && followsEdit(call, workload, new ObjectCopy<>(owner, wiring.models()))));
    pending.put(call.key(), next);
    boolean disrupted =
        RolloutStatus.showsRoll(call.ref().apiKind(), live) || RolloutStatus.isDown(workload);
    Function<Supplier<List<String>>, RollPolicy.@Nullable Wait> ask =
        others -> {
          DueRoll roll =
              new DueRoll(
                  live.object(),
                  Optional.ofNullable(owner),
                  reasons,
                  next.followsEdit(),
                  now,
                  next.since(),
                  next.lastChange(),
                  disrupted,
                  others);
          return settings.policies().stream()
              .flatMap(policy -> policy.check(roll).stream())
              .findFirst()
              .orElse(null);
        };
    RollPolicy.Wait wait =
        Permission.<RollPolicy.@Nullable Wait>orElse(
            () -> {
              // First read only the workloads that were rolling last time. If those already make
              // this roll wait, no list request is needed.
              RollPolicy.Wait byKnownRolls =
                  workloads.hasSeenRolls()
                      ? ask.apply(() -> workloads.stillRolling(call.ref(), live.object()))
                      : null;
              return byKnownRolls == null
                  ? ask.apply(
                      () ->
                          workloads.rolling(
                              call.ref(), live.object(), desired.membership() != null))
                  : byKnownRolls;
            },
            () ->
                new RollPolicy.Wait(
                    "the operator may not see which of its workloads are rolling. Grant it get and list on them",
                    Duration.ofMinutes(1)));
    if (wait == null) {
      workloads.grant(call.ref());
    }
    return wait;
  }

  /** See {@link dev.hygiene.fabric8.Roll#followsEdit}. */
  private boolean followsEdit(Call<?> call, Workload workload, Copy owner) {
    Long lastGeneration = ownerGenerations.getIfPresent(call.key());
    if (lastGeneration != null) {
      return owner.generation() > lastGeneration;
    }
    if (Trees.get(owner.content(true), "status", "observedGeneration") instanceof Number observed) {
      return owner.generation() > observed.longValue();
    }
    return owner.generation() > 1
        && owner.managedFields().stream()
            .anyMatch(
                entry ->
                    entry.owns(Path.of("spec"))
                        && entry.time().compareTo(workload.appliedAt()) >= 0);
  }

  private static <V> Cache<Fingerprint, V> bounded() {
    return Caffeine.newBuilder().maximumSize(MAX_WORKLOADS).executor(Runnable::run).build();
  }
}

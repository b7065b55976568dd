package dev.hygiene.fabric8.internal.send;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Decision;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.restart.PodTemplates;
import dev.hygiene.core.internal.restart.Readiness;
import dev.hygiene.core.internal.restart.RollBackoff;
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
 * Answers whether a roll may go on: by the brake on loops, and then by the author's policies. Safe
 * across threads.
 */
final class RollGate {
  private static final int MAX_WORKLOADS = 100_000;

  /**
   * A roll that waits.
   *
   * @param wanted what the pods are to get
   */
  private record Due(Fingerprint wanted, Instant since, Instant lastChange, boolean followsEdit) {}

  private final Wiring wiring;
  private final Settings settings;
  private final RollingWorkloads workloads;
  private final Cache<Fingerprint, Due> due = bounded();

  /** The generation that its owner had when a workload was last up to date. */
  private final Cache<Fingerprint, Long> settledAt = bounded();

  RollGate(Wiring wiring) {
    this.wiring = wiring;
    this.settings = wiring.settings();
    this.workloads = new RollingWorkloads(wiring);
  }

  /**
   * Why the roll must wait; empty if it may go on. Then it counts as rolling until {@link #ended}.
   */
  String ask(
      Call<?> call, ObjectCopy<?> live, Decision.NeedsPermit question, ApplyContext context) {
    RollBackoff brake = question.brake();
    RollPolicy.Wait hold;
    if (brake != null) {
      wiring
          .listeners()
          .warnOnce(
              live.object(),
              call.ref().toString(),
              "its rolls are slowed down: " + brake.reason() + ".");
      hold =
          new RollPolicy.Wait(
              brake.reason(),
              Duration.ofMillis(Math.max(1, 1000 * brake.until() - settings.clock().millis())));
    } else {
      hold =
          settings.policies().isEmpty()
              ? null
              : askPolicies(call, live, question.reasons(), context.owner());
    }
    if (hold == null) {
      return "";
    }
    if (!context.lookAgain(settings, live.object(), hold.delay())) {
      wiring
          .listeners()
          .warnOnce(
              live.object(),
              "",
              "a roll waits, and goes on only at a later reconcile. Give the builder a requeue, so that one comes in time.");
    }
    return hold.reason();
  }

  /**
   * Takes note of how an apply has ended.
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
      due.invalidate(call.key());
      if (context.owner() != null) {
        settledAt.put(call.key(), new ObjectCopy<>(context.owner(), wiring.models()).generation());
      }
    }
  }

  /** One at a time, so that two rolls cannot both take the last free place. */
  private synchronized RollPolicy.@Nullable Wait askPolicies(
      Call<?> call, ObjectCopy<?> live, List<String> reasons, @Nullable HasMetadata owner) {
    Instant now = settings.clock().instant();
    Desired desired = (Desired) call.intent();
    Workload workload = Workload.of(live, settings.options().manager());
    Fingerprint wanted = desired.meaningOfPods();
    Due last = due.getIfPresent(call.key());
    Due next =
        new Due(
            wanted,
            last == null ? now : last.since(),
            last != null && last.wanted().equals(wanted) ? last.lastChange() : now,
            (last != null && last.followsEdit())
                || (owner != null
                    && followsEdit(call, workload, new ObjectCopy<>(owner, wiring.models()))));
    due.put(call.key(), next);
    boolean disrupted =
        Readiness.showsRoll(call.ref().apiKind(), live) || Readiness.isDown(workload);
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
    RollPolicy.Wait hold =
        Permission.<RollPolicy.@Nullable Wait>orElse(
            () -> {
              // While the rolls that were last seen go on, a read of each spares the list.
              RollPolicy.Wait byLastSeen =
                  workloads.hasSeenRolls()
                      ? ask.apply(() -> workloads.stillRolling(call.ref(), live.object()))
                      : null;
              return byLastSeen == null
                  ? ask.apply(
                      () ->
                          workloads.rolling(
                              call.ref(), live.object(), desired.membership() != null))
                  : byLastSeen;
            },
            () ->
                new RollPolicy.Wait(
                    "the operator may not see which of its workloads are rolling. Grant it get and list on them",
                    Duration.ofMinutes(1)));
    if (hold == null) {
      workloads.grant(call.ref());
    }
    return hold;
  }

  private boolean followsEdit(Call<?> call, Workload workload, Copy owner) {
    Long settled = settledAt.getIfPresent(call.key());
    if (settled != null) {
      return owner.generation() > settled;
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

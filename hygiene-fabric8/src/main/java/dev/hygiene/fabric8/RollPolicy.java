package dev.hygiene.fabric8;

import dev.hygiene.core.internal.restart.MaintenanceWindow;
import dev.hygiene.core.internal.tree.Text;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides when pods may roll. It is asked before each write that would roll a workload. While it
 * returns a wait, the pod template stays as it is, the rest of the workload is written, and the
 * result's {@code restart()} is pending with its reason.
 *
 * <p>Calls come one at a time and may be repeated, so a policy should have no side effects. An
 * exception from it fails that workload's write.
 *
 * <p>It is asked with or without a restart hash. It is not asked for Jobs and CronJobs, nor for
 * workloads whose pods Kubernetes does not replace, such as ReplicaSets. A waiting roll is found
 * again after a restart of the operator. When the wait ends the pods roll once, or not at all if
 * they have all been replaced meanwhile.
 *
 * @see HygieneBuilder#rollPolicy
 */
@FunctionalInterface
public interface RollPolicy {
  /**
   * Why a roll must wait, and when to ask again.
   *
   * @param reason completes the sentence "It waits because". Keep it the same from pass to pass,
   *     since it may end up in a status
   */
  record Wait(String reason, Duration delay) {
    /** Refuses a blank reason and a delay that is not positive. */
    public Wait {
      if (reason.isBlank() || delay.isNegative() || delay.isZero()) {
        throw new IllegalArgumentException("A roll's wait needs a reason and a delay above zero.");
      }
    }
  }

  /** Why the roll must wait; empty if it may start now. */
  Optional<Wait> check(Roll roll);

  /** Applies this policy only to the rolls that the predicate accepts, and allows all others. */
  default RollPolicy onlyIf(Predicate<Roll> chosen) {
    return roll -> chosen.test(roll) ? check(roll) : Optional.empty();
  }

  /**
   * Limits how many of the operator's workloads roll at once. They are {@linkplain
   * Roll#othersRolling counted on the cluster}, so the limit holds across a restart of the
   * operator. A workload that is already rolling, or has no ready pod, never waits for it.
   *
   * <p>Before a roll it lists the Deployments, StatefulSets, DaemonSets and other kinds of workload
   * that this field manager has applied. If the operator may not list all namespaces, or its
   * informers watch only some, it counts only in those where it has applied a workload since it
   * started. A roll that has taken ten minutes still counts, and is reported as stuck.
   */
  static RollPolicy atMost(int workloads) {
    if (workloads < 1) {
      throw new IllegalArgumentException(
          "atMost is " + workloads + ", so nothing could roll. Give 1 or more.");
    }
    return roll -> {
      List<String> others = roll.isDisrupted() ? List.of() : roll.othersRolling();
      return others.size() < workloads
          ? Optional.empty()
          : Optional.of(
              new Wait(
                  "at most %d may roll at once, and these do: %s"
                      .formatted(workloads, Text.list(others, ", ")),
                  Duration.ofSeconds(15)));
    };
  }

  /**
   * Waits until nothing has changed for this duration, so that changes in quick succession cause
   * one roll. It waits at most ten times the duration. A restart of the operator starts the wait
   * again.
   */
  static RollPolicy debounce(Duration quiet) {
    if (quiet.isNegative()) {
      throw new IllegalArgumentException("debounce is " + quiet + ". Give zero or more.");
    }
    return roll -> {
      Instant end =
          Collections.min(
              List.of(roll.lastChange().plus(quiet), roll.dueSince().plus(quiet.multipliedBy(10))));
      return end.isAfter(roll.now())
          ? Optional.of(new Wait("further changes may follow", Duration.between(roll.now(), end)))
          : Optional.empty();
    };
  }

  /**
   * Begins rolls only in a maintenance window.
   *
   * @param window optional days, two times and an optional zone, as in {@code "Sat,Sun 02:00-04:00
   *     Europe/Berlin"} or {@code "Mon-Fri 22:00-06:00"}. The days are those on which it opens, and
   *     the zone is UTC by default
   * @throws IllegalArgumentException if it is malformed
   */
  static RollPolicy window(String window) {
    MaintenanceWindow parsed = MaintenanceWindow.parse(window);
    return roll ->
        parsed
            .untilOpen(roll.now())
            .map(
                delay ->
                    new Wait(
                        "the maintenance window " + Text.value(window.strip()) + " is closed",
                        delay));
  }

  /**
   * As {@link #window(String)}, with the window that the roll's {@linkplain Roll#owner owner}
   * specifies. While that window is malformed, the roll waits, and its reason says why.
   *
   * @param ofOwner returns null or blank text for an owner without a window
   */
  static RollPolicy window(Function<HasMetadata, @Nullable String> ofOwner) {
    return roll ->
        roll.owner()
            .map(ofOwner)
            .filter(window -> !window.isBlank())
            .flatMap(
                window -> {
                  try {
                    return window(window).check(roll);
                  } catch (IllegalArgumentException malformed) {
                    return Optional.of(
                        new Wait(String.valueOf(malformed.getMessage()), Duration.ofHours(1)));
                  }
                });
  }
}

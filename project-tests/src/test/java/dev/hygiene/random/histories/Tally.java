package dev.hygiene.random.histories;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/**
 * Counts the pods, rolls and gates that the referees have checked, and those that they have
 * excused, so that an excuse which hides too much stands out. A pod counts once for each check.
 * Thread-safe.
 */
public final class Tally {
  /**
   * Why something that looks wrong is not a fault. Each reason is a fact of the history; none
   * depends on what the library has stored or reported.
   */
  enum Excuse {
    EDIT_WIPED(
        "outdated pods, because someone overwrote or deleted what they had read before any operator saw it"),
    OPERATOR_DIED(
        "outdated pods, because the operator died between overwriting what they had read and applying the workload"),
    PODS_ALREADY_REPLACED(
        "needless rolls, because the config had changed since the last roll, though every container has started since"),
    EDIT_REVERTED(
        "needless rolls, because a container started after an edit that has been reverted"),
    ROLLOUT_UNDONE(
        "needless rolls, because after a rollout undo the operator could not be sure what the pods had read"),
    SAME_SECOND(
        "needless rolls, because a container started within a second of an edit, and times are whole seconds"),
    FIRST_ROLL(
        "needless rolls, because the Deployment may have been created from an outdated copy of its Secret"),
    UNDO_NOT_DELIVERED(
        "up-to-date pods that were deleted, because the informer had not delivered a rollout undo"),
    INFORMERS_LAG(
        "workloads that were not applied, because the operator's informers lagged behind the server"),
    PULL_POLICY(
        "stale pull policies, because next to an image that was set by hand they look deliberate"),
    LEFTOVER_TOLERATION(
        "tolerations of the earlier operator, because they were dropped before this one could record them"),
    CONDITION_UNTRACEABLE("dropped conditions that stayed, because nothing showed whose they were"),
    OWNER_JUST_DELETED("unwanted Jobs, because the owner was deleted just before their creation"),
    SEEN_READY(
        "updates behind a closed gate, because the informer still showed the awaited child as ready"),
    OTHER_REPLICA_UNSEEN(
        "keys and predecessors that went too early, because the informer had not delivered the other replica's write");

    private final String text;

    Excuse(String text) {
      this.text = text;
    }
  }

  private final LongAdder pods = new LongAdder();
  private final LongAdder rolls = new LongAdder();
  private final LongAdder gates = new LongAdder();
  private final Map<Excuse, Long> excused = new ConcurrentHashMap<>();

  void judgedPod() {
    pods.increment();
  }

  void judgedRoll() {
    rolls.increment();
  }

  void judgedGate() {
    gates.increment();
  }

  void excused(Excuse excuse) {
    excused.merge(excuse, 1L, Long::sum);
  }

  @Override
  public String toString() {
    return "Judged %,d pods, %,d rolls and %,d writes behind gates. Excused:"
            .formatted(pods.sum(), rolls.sum(), gates.sum())
        + Stream.of(Excuse.values())
            .map(excuse -> "\n%,7d %s".formatted(excused.getOrDefault(excuse, 0L), excuse.text))
            .collect(joining());
  }
}

package dev.hygiene.random.histories;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Says which rolls the operator may cause, and which outdated pods it cannot know of. It goes by
 * what has happened in the history, and reads nothing that the library has stored.
 */
final class Restarts {
  private final Cluster cluster;
  private final Wishes wishes;
  private final WishedTemplate wished;
  private final Tally tally;

  /** The ConfigMap's value when the pods were last known to be up to date. */
  private Object rolledWith;

  /**
   * The ConfigMap's first version since then that had another value or none, and its second; null
   * if there is none.
   */
  private @Nullable Variation varied;

  private record Variation(int version, Instant time) {}

  private boolean rolledBack;
  private @Nullable Object stored;

  /** The values that the ConfigMap has held, and with which the workload has not been applied. */
  private final Set<Object> unapplied = new HashSet<>();

  /** Those of them that the running operator has written itself. */
  private final Set<Object> remembered = new HashSet<>();

  Restarts(Cluster cluster, Wishes wishes, WishedTemplate wished, Tally tally) {
    this.cluster = cluster;
    this.wishes = wishes;
    this.wished = wished;
    this.tally = tally;
    this.rolledWith = wishes.config;
    this.stored = wishes.config;
  }

  /** To be called after anything has happened. */
  void observe() {
    Object now = cluster.config.get("data", "mode");
    if (Objects.equals(now, stored)) {
      return;
    }
    boolean byOperator = now != null && !now.equals(Others.BY_HAND);
    if (!byOperator && unapplied.contains(stored) && !remembered.contains(stored)) {
      excuse(pod -> pod.read.equals(stored), Tally.Excuse.EDIT_WIPED);
    }
    if (now != null) {
      unapplied.add(now);
    }
    if (byOperator) {
      remembered.add(now);
    }
    if (varied == null && !rolledWith.equals(now)) {
      varied = new Variation(cluster.config.count(), Instant.now().truncatedTo(ChronoUnit.SECONDS));
    }
    stored = now;
  }

  void rolledBack() {
    rolledBack = true;
  }

  /** The operator has restarted. Of what it knew, there remains what the ConfigMap still shows. */
  void forgot() {
    excuse(
        pod -> unapplied.contains(pod.read) && !pod.read.equals(stored),
        Tally.Excuse.OPERATOR_DIED);
    remembered.clear();
  }

  /**
   * It has applied the workload with a hash.
   *
   * @param settled whether it had current informers, and nothing held a roll back
   */
  void applied(boolean settled) {
    unapplied.removeIf(value -> !(value.equals(stored) && value.equals(Others.BY_HAND)));
    remembered.clear();
    if (settled) {
      rolled(true);
    }
  }

  /** It has created the workload or changed its template, and may not have heard that it did. */
  void rolled(boolean answered) {
    rolledWith = wishes.config;
    varied =
        rolledWith.equals(stored)
            ? null
            : varied == null ? new Variation(0, Instant.EPOCH) : varied;
    rolledBack &= !answered;
  }

  /** Whether the pods are outdated, or may be for all that the operator can know. */
  boolean isRollNeeded() {
    Variation since = varied;
    return wished.differs()
        || !wishes.config.equals(rolledWith)
        || rolledBack
        || cluster.pods.running().stream()
            .anyMatch(
                pod ->
                    !pod.read.equals(wishes.config)
                        || (since != null && pod.configVersion >= since.version()));
  }

  /** Whether only the versions of objects tell that a container has started before an edit. */
  boolean isTie() {
    Variation since = varied;
    return since != null
        && cluster.pods.running().stream()
            .anyMatch(pod -> !pod.started.isBefore(since.time().minusSeconds(1)));
  }

  /** Judges a roll by what the two methods above said before it. */
  void judgeRoll(boolean needed, boolean tie, Object results) {
    tally.judgedRoll();
    if (!needed) {
      Fault.unless(false, !tie, "Whether the pods restart for no reason " + results);
      tally.excused(Tally.Excuse.SAME_SECOND);
    }
  }

  /** Every pod must have read what is wished. */
  void requirePodsAsWished() {
    for (Pods.Pod pod : cluster.pods.running()) {
      tally.judgedPod();
      if (pod.excuse != null && !pod.read.equals(wishes.config)) {
        tally.excused(pod.excuse);
      } else {
        Fault.unless(wishes.config, pod.read, "What a pod has read");
      }
    }
  }

  boolean hasOutdatedPod() {
    return cluster.pods.running().stream()
        .anyMatch(pod -> pod.excuse == null && !pod.read.equals(wishes.config));
  }

  private void excuse(Predicate<Pods.Pod> chosen, Tally.Excuse excuse) {
    cluster.pods.running().stream()
        .filter(chosen)
        .filter(pod -> !pod.read.equals(rolledWith))
        .forEach(pod -> pod.excuse = excuse);
  }
}

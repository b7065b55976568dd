package dev.hygiene.random.histories;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides which rolls the operator may cause, and which outdated pods it cannot know about. It uses
 * only the events of the history, and reads nothing that the library has stored.
 *
 * <p>A roll is needed if the pod template is wrong, or if a pod has read an outdated value. Any
 * other roll is a fault, unless {@link #excuseForRoll} finds that the operator could not be sure.
 *
 * <p>For example, the pods read "a". Someone edits the ConfigMap to "by-hand", and the operator
 * repairs it. If a pod was evicted in between, its successor has read "by-hand", and a roll is
 * needed. If a pod was evicted only after the repair, a roll is needless but excused: a start time
 * shows that the pod came after the edit, and not always that it came after the repair. If no
 * container has started since the edit, a roll is a fault.
 */
final class RestartReferee {
  private final Cluster cluster;
  private final WantedState wanted;
  private final TemplateReferee templates;
  private final Tally tally;

  /** The ConfigMap's value when the pods were last known to be up to date. */
  private Object rolledWith;

  /**
   * The first time since then that the ConfigMap had another value, or was deleted; null if that
   * has not happened.
   */
  private @Nullable ConfigEdit firstEdit;

  private record ConfigEdit(int version, Instant time) {}

  /**
   * What a roll would amount to now.
   *
   * @param excuse why a roll that is not needed is allowed all the same; null if it is not
   * @param configVersions how many versions the ConfigMap has had
   */
  record RollVerdict(boolean needed, Tally.@Nullable Excuse excuse, int configVersions) {}

  /** Whether there has been a rollout undo since the pods were last known to be up to date. */
  private boolean rolledBack;

  /** Whether that undo changed the pods' spec, or the operator has written the workload since. */
  private boolean undoIsAmbiguous;

  /** When the ConfigMap last changed, or the operator last wrote the workload. */
  private Instant lastWrite = Instant.EPOCH;

  private int configVersions;

  /** The value that the ConfigMap holds; null if it does not exist. */
  private @Nullable Object stored;

  /** The values that the ConfigMap has held since the workload was last applied. */
  private final Set<Object> unapplied = new HashSet<>();

  /** The unapplied values that the running operator wrote itself, and so can remember. */
  private final Set<Object> remembered = new HashSet<>();

  RestartReferee(Cluster cluster, WantedState wanted, TemplateReferee templates, Tally tally) {
    this.cluster = cluster;
    this.wanted = wanted;
    this.templates = templates;
    this.tally = tally;
    this.rolledWith = wanted.config;
    this.stored = wanted.config;
  }

  /** Must be called after each step and after each of the operator's writes. */
  void observe() {
    if (configVersions != cluster.config.count()) {
      configVersions = cluster.config.count();
      lastWrite = Instant.now();
    }
    Object now = cluster.config.get("data", "mode");
    if (Objects.equals(now, stored)) {
      return;
    }
    boolean byOperator = now != null && !now.equals(OtherWriters.BY_HAND);
    if (!byOperator && unapplied.contains(stored) && !remembered.contains(stored)) {
      excuse(pod -> pod.read.equals(stored), Tally.Excuse.EDIT_WIPED);
    }
    if (now != null) {
      unapplied.add(now);
    }
    if (byOperator) {
      remembered.add(now);
    }
    if (firstEdit == null && !rolledWith.equals(now)) {
      firstEdit =
          new ConfigEdit(cluster.config.count(), Instant.now().truncatedTo(ChronoUnit.SECONDS));
    }
    stored = now;
  }

  void rolledBack(boolean changedPodSpec) {
    rolledBack = true;
    undoIsAmbiguous |= changedPodSpec;
  }

  void operatorWroteWorkload() {
    lastWrite = Instant.now();
    undoIsAmbiguous |= rolledBack;
  }

  /** After a restart, the operator knows only the value that the ConfigMap holds now. */
  void operatorRestarted() {
    excuse(
        pod -> unapplied.contains(pod.read) && !pod.read.equals(stored),
        Tally.Excuse.OPERATOR_DIED);
    remembered.clear();
  }

  /**
   * Notes that the operator has applied the workload with a restart hash.
   *
   * @param settled whether its informers were current, and no pause or policy delayed a roll
   */
  void applied(boolean settled) {
    unapplied.removeIf(value -> !(value.equals(stored) && value.equals(OtherWriters.BY_HAND)));
    remembered.clear();
    if (settled) {
      rolled(true);
    }
  }

  /**
   * Notes that the operator has created the workload or changed its pod template.
   *
   * @param answered false if the server's reply was lost
   */
  void rolled(boolean answered) {
    rolledWith = wanted.config;
    firstEdit =
        rolledWith.equals(stored)
            ? null
            : firstEdit == null ? new ConfigEdit(0, Instant.EPOCH) : firstEdit;
    rolledBack &= !answered;
    undoIsAmbiguous &= rolledBack;
  }

  /** Must be called before the operator applies the workload, since a roll replaces the pods. */
  RollVerdict verdictOnRoll(boolean informersCurrent) {
    boolean needed = templates.differs() || anyPod(pod -> !pod.read.equals(wanted.config));
    return new RollVerdict(needed, excuseForRoll(informersCurrent), configVersions);
  }

  void judgeRoll(RollVerdict verdict, Object results) {
    tally.judgedRoll();
    if (verdict.needed()) {
      return;
    }
    if (verdict.excuse() != null) {
      tally.excused(verdict.excuse());
    } else if (rolledBack && verdict.configVersions() != configVersions) {
      // The same call has written the ConfigMap, so now every pod is older than its last write.
      tally.excused(Tally.Excuse.ROLLOUT_UNDONE);
    } else {
      throw new Fault("The pods restart for no reason: " + results);
    }
  }

  private Tally.@Nullable Excuse excuseForRoll(boolean informersCurrent) {
    ConfigEdit edit = firstEdit;
    if (!wanted.config.equals(rolledWith)) {
      return Tally.Excuse.PODS_ALREADY_REPLACED;
    }
    if (edit != null && anyPod(pod -> pod.configVersion >= edit.version())) {
      return Tally.Excuse.EDIT_REVERTED;
    }
    if (rolledBack && !(informersCurrent && startTimesShowThatUndoIsHarmless())) {
      return Tally.Excuse.ROLLOUT_UNDONE;
    }
    if (edit != null && anyPod(pod -> !pod.started.isBefore(edit.time().minusSeconds(1)))) {
      return Tally.Excuse.SAME_SECOND;
    }
    return null;
  }

  /**
   * An undo brings back a pod template with an old restart hash, but its new pods read today's
   * ConfigMap. If they all started clearly after the last write, the operator can see that.
   */
  private boolean startTimesShowThatUndoIsHarmless() {
    Instant clearlyLater = lastWrite.truncatedTo(ChronoUnit.SECONDS).plusSeconds(2);
    return !undoIsAmbiguous
        && !cluster.pods.running().isEmpty()
        && !anyPod(pod -> pod.started.isBefore(clearlyLater));
  }

  private boolean anyPod(Predicate<SimulatedPods.Pod> condition) {
    return cluster.pods.running().stream().anyMatch(condition);
  }

  /** Requires that every pod has read the wanted config, unless it is excused. */
  void requirePodsAsWanted() {
    for (SimulatedPods.Pod pod : cluster.pods.running()) {
      tally.judgedPod();
      if (pod.excuse != null && !pod.read.equals(wanted.config)) {
        tally.excused(pod.excuse);
      } else {
        Fault.unless(wanted.config, pod.read, "What a pod has read");
      }
    }
  }

  boolean hasOutdatedPod() {
    return cluster.pods.running().stream()
        .anyMatch(pod -> pod.excuse == null && !pod.read.equals(wanted.config));
  }

  private void excuse(Predicate<SimulatedPods.Pod> chosen, Tally.Excuse excuse) {
    cluster.pods.running().stream()
        .filter(chosen)
        .filter(pod -> !pod.read.equals(rolledWith))
        .forEach(pod -> pod.excuse = excuse);
  }
}

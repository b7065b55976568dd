package dev.hygiene.benchmarks.histories;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Says which restarts the operator may cause, and which it cannot be expected to. The second are
 * the limits that docs/restarts.md and docs/children.md state.
 */
final class Restarts {
  private final History history;
  private final Cluster cluster;
  private final Wishes wishes;
  private final WishedTemplate wished;

  /** The ConfigMap's value at the operator's last roll. */
  private Object rolledWith;

  /** Whether the ConfigMap has held another value since. */
  private boolean varied;

  /** Whether anything has changed the workload since. */
  private boolean disturbed;

  /**
   * Whether applyChildren has adopted the workload without its ConfigMap, and not rolled it yet.
   */
  private boolean adoptedBlind;

  private boolean everDisturbed;
  private boolean rolledBack;
  private @Nullable Object configVersion;

  /** Whether the operator has restarted since it last applied the workload with a hash. */
  private boolean forgot;

  /** Whether, since that apply, pods have started in a way that managedFields do not show. */
  private boolean untraceable;

  Restarts(History history, Cluster cluster, Wishes wishes, WishedTemplate wished) {
    this.history = history;
    this.cluster = cluster;
    this.wishes = wishes;
    this.wished = wished;
    this.rolledWith = wishes.config;
  }

  /** To be called after anything has happened. */
  void observe() {
    // An edit by hand is placed before a start by the ConfigMap's version, which a later edit
    // moves.
    Object version = cluster.config.get("metadata", "resourceVersion");
    if (!Objects.equals(version, configVersion) && (!cluster.config.exists() || isEditedByHand())) {
      cluster.pods.excuse(pod -> pod.read().equals(Others.BY_HAND));
    }
    configVersion = version;
    // An adoption has nothing to go by without the ConfigMap.
    boolean blind = !cluster.config.exists() && cluster.baseline() == null;
    cluster.pods.excuse(pod -> blind);
    adoptedBlind |= blind && history.has(Option.ONE_CALL);
    varied |= cluster.config.exists() && !rolledWith.equals(cluster.config.get("data", "mode"));
  }

  void disturbed(boolean traceably) {
    disturbed = true;
    everDisturbed = true;
    untraceable |= !traceably;
  }

  void rolledBack(boolean traceably) {
    disturbed(traceably);
    rolledBack = true;
    // Pods that the last roll had not reached yet are taken for the old template's own again.
    cluster.pods.excuse(
        pod -> cluster.isOnDelete() && pod.template().equals(cluster.template().tree()));
  }

  /** The operator has restarted. Of what it knew, there remains what the ConfigMap still shows. */
  void forgot() {
    forgot = true;
    // managedFields keep times in whole seconds, so they may not show that it came before the roll.
    disturbed |= everDisturbed;

    cluster.pods.excuse(pod -> pod.read().equals(Others.BY_HAND));
    if (!cluster.config.exists() || rolledWith.equals(cluster.config.get("data", "mode"))) {
      excuse();
    }
  }

  /** The operator is about to apply the workload with a hash. */
  void applying() {
    if (forgot && untraceable) {
      excuse();
    }
  }

  /** It has done so. */
  void applied() {
    forgot = false;
    untraceable = false;
  }

  /** It has created the workload or changed its template, and may not have heard that it did. */
  void rolled(boolean answered) {
    rolledWith = wishes.config;
    adoptedBlind = false;
    varied = isEditedByHand();
    // Nothing shows whether an OnDelete workload's new template has started pods under the edit.
    disturbed = varied && cluster.isOnDelete();
    rolledBack &= !answered;
  }

  /** Whether the pods are outdated, or may be for all that the operator can know. */
  boolean isRollAllowed() {
    return wished.differs()
        || !wishes.config.equals(rolledWith)
        || cluster.pods.running().stream().anyMatch(pod -> !pod.read().equals(wishes.config))
        || rolledBack
        || adoptedBlind
        || (disturbed && varied);
  }

  private boolean isEditedByHand() {
    return Others.BY_HAND.equals(cluster.config.get("data", "mode"));
  }

  private void excuse() {
    if (!String.valueOf(cluster.baseline()).contains("\"mixed\"")) {
      cluster.pods.excuse(pod -> !pod.read().equals(rolledWith));
    }
  }
}

package dev.hygiene.fabric8;

import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.write.DueRoll;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A roll that is due, as a {@link RollPolicy} sees it. It is good only during that call. */
public final class Roll {
  private final DueRoll due;

  Roll(DueRoll due) {
    this.due = due;
  }

  /** The workload as it is stored, before the roll. Do not change it. */
  public HasMetadata workload() {
    return due.workload();
  }

  /**
   * The owner that was given to {@code applyChildren}, or else to {@link
   * RestartHash.Builder#pausedBy}.
   */
  public Optional<HasMetadata> owner() {
    return Optional.ofNullable(due.owner());
  }

  /** What has changed, such as "ConfigMap web changed". */
  public List<String> reasons() {
    return due.reasons();
  }

  /**
   * Whether the owner's spec has been edited since the workload was last up to date. It is false
   * for a roll that only an upgrade of the operator or a rotated Secret has caused. After a restart
   * of the operator it goes by the owner's {@code status.observedGeneration}, or else by the times
   * in {@code managedFields}.
   */
  public boolean followsEdit() {
    return due.followsEdit();
  }

  /** The present, by the operator's clock. */
  public Instant now() {
    return due.now();
  }

  /** When this operator first found the roll due. */
  public Instant dueSince() {
    return due.dueSince();
  }

  /** When this operator first saw the template and the inputs that the pods are to get. */
  public Instant lastChange() {
    return due.lastChange();
  }

  /** Whether the workload is in a roll already, or has no ready pod. This roll may be its cure. */
  public boolean isDisrupted() {
    return due.disrupted();
  }

  /**
   * The operator's other workloads that are in a roll, each as its kind, namespace and name, with
   * "(stuck)" after one that has been so for ten minutes. It lists them on the server.
   */
  public List<String> othersRolling() {
    return due.othersRolling().get();
  }

  @Override
  public String toString() {
    return Names.of(workload()) + " " + reasons();
  }
}

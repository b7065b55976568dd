package dev.hygiene.fabric8;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A roll that is due, as a {@link RollPolicy} sees it. It is valid only during that call. */
public interface Roll {
  /** The workload as it is stored, before the roll. Do not change it. */
  HasMetadata workload();

  /**
   * The owner that was given to {@code applyChildren}, or else to {@link
   * RestartHash.Builder#pausedBy}.
   */
  Optional<HasMetadata> owner();

  /** What has changed, such as "ConfigMap web changed". */
  List<String> reasons();

  /**
   * Whether the owner's spec has been edited since the workload was last up to date. It is false
   * for a roll that only an upgrade of the operator or a rotated Secret has caused. After a restart
   * of the operator it goes by the owner's {@code status.observedGeneration}, or else by the times
   * in {@code managedFields}.
   */
  boolean followsEdit();

  /** The current time, by the operator's clock. */
  Instant now();

  /** When this operator first found the roll due. */
  Instant dueSince();

  /** When this operator first saw the template and the inputs that the pods are to get. */
  Instant lastChange();

  /**
   * Whether the workload is already rolling, or has no ready pod. If so, this roll may be the fix.
   */
  boolean isDisrupted();

  /**
   * The operator's other workloads that are rolling, each as its kind, namespace and name. One that
   * has been rolling for ten minutes is followed by "(stuck)". Calling this sends requests to the
   * server.
   */
  List<String> othersRolling();
}

package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.merge.SharedConditions;
import dev.hygiene.core.internal.restart.LastSeenWorkload;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the operator remembers about one object. Losing it costs comparisons and reads,
 * and at worst an unnecessary restart.
 *
 * @param object the receipt for the object itself
 * @param status the receipt for its status
 */
public record Memory(
    Version version,
    @Nullable Receipt object,
    @Nullable Receipt status,
    LastSeenWorkload pods,
    LastStatus lastStatus) {
  /**
   * What is remembered from the last call of {@code applyStatus}.
   *
   * @param conditions the condition types that the author is known to write
   * @param passed the types that the call passed, whoever writes them, and those that it is still
   *     to drop
   * @param others the types that it kept for other controllers, in an atomic list
   * @param settledCall the call's {@link DesiredStatus#fingerprint} if it had nothing to send;
   *     otherwise 0
   */
  record LastStatus(
      Set<String> conditions, Set<String> passed, Set<String> others, long settledCall) {
    static final LastStatus NONE = new LastStatus(Set.of(), Set.of(), Set.of(), 0);

    LastStatus settledFor(long call) {
      return new LastStatus(conditions, passed, others, call);
    }

    /** The same once the server has stored these conditions. */
    LastStatus stored(List<Object> stored) {
      Set<String> remaining = SharedConditions.typesOf(stored);
      remaining.retainAll(passed);
      return new LastStatus(conditions, Set.copyOf(remaining), others, settledCall);
    }
  }

  /** The memory of an object that has never been seen. */
  public static final Memory NONE =
      new Memory(Version.NONE, null, null, LastSeenWorkload.NONE, LastStatus.NONE);

  /** A memory under which every cached copy is stale, until the server next returns the object. */
  public Memory inDoubt() {
    Version doubtful = new Version(version.uid(), version.number(), version.content(), true);
    return new Memory(doubtful, object, status, pods, lastStatus);
  }

  /** The memory at a newer version. If the uid has changed, the receipts are dropped. */
  Memory at(Version newer) {
    return newer.uid() == version.uid()
        ? new Memory(newer, object, status, pods, lastStatus)
        : new Memory(newer, null, null, pods.ofSuccessor(), LastStatus.NONE);
  }

  @Nullable Receipt receiptFor(Desired desired) {
    return desired.isStatus() ? status : object;
  }

  @SuppressWarnings("ReferenceEquality") // Most passes find the very receipt, and copy nothing.
  Memory with(Desired desired, Receipt receipt) {
    if (receipt == receiptFor(desired)) {
      return this;
    }
    return desired.isStatus()
        ? new Memory(version, object, receipt, pods, lastStatus)
        : new Memory(version, receipt, status, pods, lastStatus);
  }

  Memory with(LastSeenWorkload workload) {
    return new Memory(version, object, status, workload, lastStatus);
  }

  Memory with(LastStatus last) {
    return new Memory(version, object, status, pods, last);
  }

  /** Whether nothing is known of the object. */
  public boolean isEmpty() {
    return version.number() == Copy.NO_VERSION && !version.doubtful();
  }
}

package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.restart.LastSeenWorkload;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that an operator remembers of one object. Losing it costs comparisons and reads, and at worst
 * a restart that was not needed.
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
   * What the last call of applyStatus has shown.
   *
   * @param conditions the types of condition that the author is known to write
   * @param settledCall the fingerprint of the call if it had nothing to send, or else 0
   */
  record LastStatus(Set<String> conditions, long settledCall) {
    static final LastStatus NONE = new LastStatus(Set.of(), 0);
  }

  /** Of an object that has not been seen. */
  public static final Memory NONE =
      new Memory(Version.NONE, null, null, LastSeenWorkload.NONE, LastStatus.NONE);

  /** This memory, trusting no cached copy until the server has answered again. */
  public Memory inDoubt() {
    Version doubtful = new Version(version.uid(), version.number(), version.content(), true);
    return new Memory(doubtful, object, status, pods, lastStatus);
  }

  /** This memory at a newer version. No receipt carries over to another object of the same name. */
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

  Memory with(LastSeenWorkload observation) {
    return new Memory(version, object, status, observation, lastStatus);
  }

  Memory with(LastStatus last) {
    return new Memory(version, object, status, pods, last);
  }
}
